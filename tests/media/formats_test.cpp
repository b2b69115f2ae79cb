#include "media_fixture.hpp"

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "media/open_media.hpp"

#include <fmt/format.h>

// libvorbis never frees the LFE residue of a 5.1 encoder, which only these tests make.
// NOLINTNEXTLINE(bugprone-reserved-identifier): LeakSanitizer chose the name.
extern "C" const char* __lsan_default_suppressions() {
    return "leak:libvorbisenc.so";
}

namespace segue::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;

struct FormatCase {
    std::string name;
    Codec codec;
    int hertz;
    /// From decoding straight through.
    double tolerance;
};

class EachFormat : public MediaFixture, public testing::WithParamInterface<FormatCase> {};

TEST_P(EachFormat, RandomAccessEqualsDecodingStraightThrough) {
    const Audio audio = loopingNoise(140'001, GetParam().hertz);
    const auto source = sourceOf(encode(audio, GetParam().codec));
    const auto straight = decodeWithSndfile(toPath(std::get<MediaFile>(source.content).path));
    ASSERT_EQ(store.info(source).length.count, audio.frames());
    ASSERT_EQ(store.info(source).rate.hertz, audio.hertz);
    EXPECT_TRUE(store.info(source).remarks.empty());
    const auto whole = readAll(source);
    EXPECT_LE(largestDifference(whole, straight.samples), GetParam().tolerance);

    // The decoder itself, from anywhere: the last page of an Ogg file is a case of its own.
    const auto decoder = openDecoder(source);
    RandomStream random(7, 0);
    for (int i = 0; i < 24; ++i) {
        std::vector<float> window(2 * 300);
        const auto from = audio.frames() - 300 - std::int64_t(random.below(i % 2 ? 3000 : 139'000));
        decoder->decode({from}, window);
        ASSERT_LE(largestDifference(window, std::span(straight.samples).subspan(from * 2, 600)),
                  GetParam().tolerance)
            << from;
    }

    // Bit for bit, from several threads, through a cache that holds one block.
    MediaStore tiny(1);
    parallelFor(8, 4, [&](std::size_t item, int) {
        const std::size_t from = RandomStream(7, item).below(100'000);
        std::vector<float> window(2 * 40'000);
        tiny.reader(source).read({static_cast<std::int64_t>(from)}, window);
        EXPECT_EQ(largestDifference(window, std::span(whole).subspan(from * 2, window.size())), 0);
    });
    EXPECT_TRUE(store.lateProblems().empty());
}

TEST_P(EachFormat, DamagedFileIsNamedAndNeverCrashes) {
    const std::string bytes = encode(loopingNoise(9000, GetParam().hertz), GetParam().codec);
    EXPECT_NE(problemOf(sourceOf(bytes.substr(0, 20))), "none");
    RandomStream random(3, 0);
    for (int i = 0; i < 20; ++i) {
        std::string damaged = bytes.substr(0, bytes.size() - random.below(bytes.size() / 2));
        damaged[random.below(100)] = static_cast<char>(random.next());
        const auto samples = read(sourceOf(damaged), 0, 9000);
        EXPECT_TRUE(std::ranges::all_of(samples, [](float x) { return std::isfinite(x); }));
    }
}

TEST_P(EachFormat, FileThatIsCaughtHalfwayIsNamed) {
    const std::string bytes = encode(loopingNoise(70'000, GetParam().hertz), GetParam().codec);
    // A sync tool may also have made room for the whole file, which shows only in a codec.
    const bool isPcm = GetParam().codec == Codec::wav24 || GetParam().codec == Codec::aiff;
    for (const std::size_t percent : {1, 10, 50, 95}) {
        for (const bool isPadded : {false, true}) {
            std::string part = bytes.substr(0, bytes.size() * percent / 100);
            part.resize(isPadded && !isPcm ? bytes.size() : part.size());
            MediaStore fresh;
            MediaReader& reader = fresh.reader(sourceOf(part));
            const MediaInfo& info = reader.info();
            std::vector<float> samples(info.length.count * info.channels);
            reader.read({}, samples);
            EXPECT_TRUE(info.problem || !fresh.lateProblems().empty() ||
                        std::ranges::count(info.remarks, DiagnosticKind::damagedMedia,
                                           &Diagnostic::kind) > 0)
                << percent << "%" << (isPadded ? ", padded" : "");
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Media, EachFormat,
                         testing::Values(FormatCase{"Wav24", Codec::wav24, 44100, 0},
                                         FormatCase{"Aiff", Codec::aiff, 44100, 0},
                                         FormatCase{"Flac", Codec::flac, 96000, 0},
                                         FormatCase{"Vorbis", Codec::vorbis, 44100, 0},
                                         FormatCase{"Opus", Codec::opus, 48000, 0},
                                         FormatCase{"OpusLowRate", Codec::opus, 12000, 0},
                                         FormatCase{"Mp3", Codec::mp3, 44100, 1e-6},
                                         FormatCase{"Mp3Variable", Codec::mp3Variable, 48000, 1e-6},
                                         FormatCase{"Mp3LowRate", Codec::mp3Variable, 16000, 1e-6}),
                         [](const auto& each) { return each.param.name; });

using Formats = MediaFixture;

TEST_F(Formats, LoopTagsInEverySpellingAndOrder) {
    const std::vector<std::vector<std::string>> spellings{
        {"LOOPSTART=480", "LOOPLENGTH=1920"},  {"LOOPLENGTH=1920", "LOOPSTART=480"},
        {"LOOP_END=2400", "LOOP_START=480"},   {"LoopStart= 480 ", "LoopEnd=2400"},
        {"loop-start=480", "loop-end=2400"},   {"LOOP_BEGIN=480", "LOOPEND=2400"},
        {"LOOPPOINT=480", "LOOP_LENGTH=1920"}, {"LOOPSTART=0.01", "LOOPEND=0:00.05"},
    };
    for (const Codec codec : {Codec::flac, Codec::vorbis, Codec::opus, Codec::mp3}) {
        for (const auto& tags : spellings) {
            EXPECT_EQ(store.info(sourceOf(encode(loopingTone(3000), codec, tags))).loop,
                      (FrameRange{{480}, {2400}}))
                << tags[0] << " in codec " << static_cast<int>(codec);
        }
    }
}

TEST_F(Formats, LoopTagsThatAreIncompleteOrWrong) {
    const auto infoWith = [&](const std::vector<std::string>& tags) {
        return store.info(sourceOf(encode(loopingTone(3000), Codec::flac, tags)));
    };
    EXPECT_EQ(infoWith({"LOOPSTART=7"}).loop, (FrameRange{{7}, {3000}}));
    EXPECT_EQ(infoWith({"LOOPSTART=7"}).loopOrigin, "LOOPSTART tag");
    EXPECT_EQ(infoWith({"LOOPSTART=7", "LOOPLENGTH=0"}).loop, (FrameRange{{7}, {3000}}));
    EXPECT_EQ(infoWith({"LOOPEND=70"}).loop, (FrameRange{{0}, {70}}));
    EXPECT_THAT(infoWith({"LOOPSTART=7", "LOOPEND=1e30"}).remarks.at(0).message,
                HasSubstr("clamped"));
    EXPECT_THAT(infoWith({"LOOPSTART=soon"}).remarks.at(0).message, HasSubstr("neither"));
    EXPECT_EQ(infoWith({"LOOPSTART=70", "LOOPEND=7"}).loop, std::nullopt);
}

TEST_F(Formats, OpusLoopTagsCountAt48Kilohertz) {
    const MediaInfo& info = store.info(
        sourceOf(encode(loopingTone(3000, 16000), Codec::opus, {"LOOPSTART=300", "LOOPEND=6000"})));
    EXPECT_EQ(info.rate.hertz, 16000);
    EXPECT_EQ(info.loop, (FrameRange{{100}, {2000}}));
}

TEST_F(Formats, AiffSustainLoop) {
    const std::string markers = "MARK\0\0\0\x12\0\2\0\1\0\0\0\x64\0\0\0\2\0\0\x03\xE8\0\0"s;
    const std::string instrument = "INST\0\0\0\x14\x3C\0\0\x7F\1\x7F\0\0\0\1\0\1\0\2\0\0\0\0\0\0"s;
    std::string aiff = encode(loopingTone(3000), Codec::aiff);
    aiff.insert(aiff.find("SSND"), markers + instrument);
    EXPECT_EQ(store.info(sourceOf(aiff)).loop, (FrameRange{{100}, {1000}}));
}

TEST_F(Formats, SurroundComesInWavOrder) {
    // In Vorbis order, the second channel is the centre.
    Audio audio = loopingTone(4800, 48000, 6);
    for (std::size_t i = 0; i < audio.samples.size(); ++i) {
        audio.samples[i] *= i % 6 == 1 ? 1 : 0;
    }
    for (const Codec codec : {Codec::vorbis, Codec::opus}) {
        const auto frame = read(sourceOf(encode(audio, codec)), 2400, 1);
        EXPECT_NEAR(frame[2], audio.samples[2400 * 6 + 1], 0.05);
        EXPECT_NEAR(frame[1], 0, 0.05);
    }
}

TEST_F(Formats, Mp3IsTrimmedByITunesTag) {
    const std::string tagged = encode(loopingNoise(22050, 44100), Codec::mp3);
    const auto expected = readAll(sourceOf(tagged));
    for (const int delay : {576, 1105}) {
        for (const char* frame : {"COMM", "TXXX"}) {
            const auto tag = fmt::format("iTunSMPB= 00000000 {:08X} {:08X} {:016X}", delay,
                                         21 * 1152 - 22050 - delay, 22050);
            const auto source = sourceOf(id3Tag(frame, {tag}) + withoutLameHeader(tagged));
            EXPECT_LE(largestDifference(readAll(source), expected), 1e-6) << frame << delay;
            EXPECT_TRUE(store.info(source).remarks.empty());
        }
    }
}

TEST_F(Formats, UntaggedMp3IsEstimatedWithinTwoMilliseconds) {
    for (std::int64_t frames = 22050; frames < 23300; frames += 181) {
        const Codec codec = frames % 2 == 0 ? Codec::mp3 : Codec::mp3Variable;
        for (const Audio& audio : {loopingTone(frames, 44100), loopingNoise(frames, 44100)}) {
            std::string bytes = withoutLameHeader(encode(audio, codec));
            const MediaInfo& signedByLame = store.info(sourceOf(bytes));
            EXPECT_LE(std::abs(signedByLame.length.count - frames), 88) << frames;
            EXPECT_THAT(signedByLame.remarks.at(0).message, HasSubstr("estimated: 1105 and"));

            for (auto at = bytes.find("LAME"); at != std::string::npos; at = bytes.find("LAME")) {
                bytes[at] = 'l';
            }
            EXPECT_LE(std::abs(store.info(sourceOf(bytes)).length.count - frames), 88) << frames;
        }
    }
}

TEST_F(Formats, Mp3DelayAndPaddingCanBeStated) {
    const std::string tagged = encode(loopingNoise(22050, 44100), Codec::mp3);
    auto source = sourceOf(withoutLameHeader(tagged));
    source.edits = {.codecDelay = Frames{1105}, .codecPadding = Frames{21 * 1152 - 22050 - 1105}};
    EXPECT_LE(largestDifference(readAll(source), readAll(sourceOf(tagged))), 1e-6);
    EXPECT_TRUE(store.info(source).remarks.empty());
}

TEST_F(Formats, UntaggedMp3ThatEndsInsideAFrameIsNamed) {
    const std::string bytes = withoutLameHeader(encode(loopingNoise(22050, 44100), Codec::mp3));
    const auto firstRemarkOn = [&](const std::string& file) {
        return nameOf(store.info(sourceOf(file)).remarks.at(0).kind);
    };
    EXPECT_EQ(firstRemarkOn(bytes), "estimated-trim");
    EXPECT_EQ(firstRemarkOn(bytes + "TAG" + std::string(125, ' ')), "estimated-trim");
    EXPECT_EQ(firstRemarkOn(bytes.substr(0, bytes.size() - 1000)), "damaged-media");
}

TEST_F(Formats, AChainOfOpusStreamsIsRefusedByName) {
    const std::string link = encode(loopingTone(3000), Codec::opus);
    EXPECT_THAT(problemOf(sourceOf(link + link)), HasSubstr("chain of Opus streams"));
}

TEST_F(Formats, CompressedWavThatIsCutOffIsNamed) {
    const auto muLaw = riffWave(formatChunk(7, 1, 8000, 8) + riffChunk("data", "12345678"));
    EXPECT_THAT(store.info(sourceOf(muLaw.substr(0, muLaw.size() - 2))).remarks.at(0).message,
                HasSubstr("ends after 6 frames"));
}

TEST_F(Formats, AacIsRefusedByNameWithTheCure) {
    const auto refusal = AllOf(HasSubstr("is AAC"), HasSubstr("ffmpeg -i"));
    EXPECT_THAT(problemOf(sourceOf("\0\0\0\x1C"s + "ftypM4A \0\0\0\0"s, ".m4a")), refusal);
    EXPECT_THAT(problemOf(sourceOf("\xFF\xF1\x50\x80\x02\x1F\xFC", ".mp3")), refusal);
    EXPECT_THAT(problemOf(sourceOf(id3Tag("TXXX", {"a=b"}) + "\xFF\xF9\x50\x80")), refusal);
}

TEST_F(Formats, RealLoopsHaveTheirDeclaredPoints) {
    if (!std::filesystem::exists(sharedFolder() / "loops")) {
        GTEST_SKIP();
    }
    const auto real = [](const char* name) {
        return MediaSource{name, MediaFile{toUtf8(sharedFolder() / "loops" / name)}};
    };
    EXPECT_EQ(store.info(real("solarus_boss.ogg")).loop, (FrameRange{{346557}, {2614478}}));
    EXPECT_EQ(store.info(real("solarus_carrousel.ogg")).loop, (FrameRange{{14227}, {2233451}}));
    for (const auto& entry : std::filesystem::directory_iterator(sharedFolder() / "loops")) {
        const MediaInfo& info = store.info(real(toUtf8(entry.path().filename()).c_str()));
        EXPECT_EQ(std::ranges::count(info.remarks, DiagnosticKind::damagedMedia, &Diagnostic::kind),
                  0)
            << entry.path();
    }
    for (const char* name :
         {"godot_house_in_a_forest.ogg", "solarus_house.ogg", "clonk_thunder4.ogg"}) {
        EXPECT_TRUE(readAll(real(name)) ==
                    decodeWithSndfile(sharedFolder() / "loops" / name).samples)
            << name;
    }
}

} // namespace
} // namespace segue::test

#include "bank_writer/wem_writer.hpp"
#include "media_fixture.hpp"

#include <FLAC/stream_encoder.h>
#include <gmock/gmock.h>
#include <ogg/ogg.h>

// Files as converters and recorders leave them play right, or get their real cause.

namespace segue::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class OrdinaryFiles : public MediaFixture {
protected:
    /// A mono ramp of 100 frames, whose step is 1/256 of full scale.
    MediaSource flacOf(unsigned bits, bool inOgg) {
        const std::string path = toUtf8(folder / fmt::format("{}-{}.audio", bits, inOgg));
        FLAC__StreamEncoder* encoder = FLAC__stream_encoder_new();
        FLAC__stream_encoder_set_channels(encoder, 1);
        FLAC__stream_encoder_set_bits_per_sample(encoder, bits);
        (inOgg ? FLAC__stream_encoder_init_ogg_file
               : FLAC__stream_encoder_init_file)(encoder, path.c_str(), nullptr, nullptr);
        for (FLAC__int32 frame = 0; frame < 100; ++frame) {
            const FLAC__int32 sample = frame << (bits - 9);
            FLAC__stream_encoder_process_interleaved(encoder, &sample, 1);
        }
        FLAC__stream_encoder_finish(encoder);
        FLAC__stream_encoder_delete(encoder);
        return {"flac", MediaFile{path}};
    }

    /// The first page of a Theora stream.
    static std::string pictureStream() {
        std::string header = "\x80theora" + std::string(35, '\1');
        ogg_packet packet{reinterpret_cast<unsigned char*>(header.data()), std::ssize(header), 1,
                          1};
        ogg_stream_state stream;
        ogg_stream_init(&stream, 7);
        ogg_stream_packetin(&stream, &packet);
        ogg_page page;
        ogg_stream_flush(&stream, &page);
        std::string bytes(page.header, page.header + page.header_len);
        bytes.append(page.body, page.body + page.body_len);
        ogg_stream_clear(&stream);
        return bytes;
    }

    static std::string floatWav(int channels, const std::vector<float>& samples,
                                const std::string& more = {}) {
        return riffWave(
            formatChunk(3, channels, 48000, 32) + more +
            riffChunk("data", {reinterpret_cast<const char*>(samples.data()), 4 * samples.size()}));
    }

    std::vector<DiagnosticKind> remarksOn(const MediaSource& source) {
        std::vector<DiagnosticKind> kinds;
        std::ranges::transform(store.info(source).remarks, std::back_inserter(kinds),
                               &Diagnostic::kind);
        return kinds;
    }
};

TEST_F(OrdinaryFiles, FlacOfAnyDepthAloneOrInOgg) {
    for (const unsigned bits : {12, 16, 20, 24, 32}) {
        for (const bool inOgg : {false, true}) {
            const std::vector<float> samples = readAll(flacOf(bits, inOgg));
            ASSERT_EQ(samples.size(), 100U) << bits;
            EXPECT_EQ(samples[64], 0.25F) << bits;
        }
    }
}

TEST_F(OrdinaryFiles, AnOggWithAPictureAheadOfItsAudio) {
    for (const Codec codec : {Codec::vorbis, Codec::opus}) {
        const std::string plain = encode(loopingTone(9600), codec);
        const MediaSource pictured = sourceOf(pictureStream() + plain);
        ASSERT_EQ(problemOf(pictured), "none");
        EXPECT_EQ(readAll(pictured), readAll(sourceOf(plain)));
    }
}

TEST_F(OrdinaryFiles, AdpcmHasTheLengthOfItsFactChunk) {
    const std::string format =
        riffChunk("fmt ", littleEndian({0x0001'0011, 8000, 4055, 0x0004'0100, 505 << 16 | 2}));
    const std::string blocks = riffChunk("data", std::string(512, '\0'));
    EXPECT_EQ(
        store.info(sourceOf(riffWave(format + riffChunk("fact", littleEndian({800})) + blocks)))
            .length.count,
        800);
}

TEST_F(OrdinaryFiles, ALoopThatGoesBackAndForthIsNamed) {
    std::string sampler = samplerChunk(10, 89);
    sampler[8 + 36 + 4] = 1;
    EXPECT_THAT(remarksOn(sourceOf(floatWav(1, std::vector<float>(100), sampler))),
                ElementsAre(DiagnosticKind::loopPoints));
}

TEST_F(OrdinaryFiles, ALoopStartInMilliseconds) {
    const MediaSource source =
        sourceOf(encode(loopingTone(44'100, 44'100), Codec::vorbis, {"LOOPMS=500"}));
    EXPECT_EQ(store.info(source).loop, (FrameRange{{22'050}, {44'100}}));
}

TEST_F(OrdinaryFiles, AmbisonicsFromTheLeftSoundsOnTheLeft) {
    const std::vector<float> ambiX{0.5, 0.5, 0, 0};
    EXPECT_THAT(readAll(sourceOf(floatWav(4, ambiX), " AmbiX.wav")), ElementsAre(0.5F, 0));
    EXPECT_THAT(readAll(sourceOf(floatWav(4, ambiX, riffChunk("iXML", "<NOTE>AmbiX</NOTE>")))),
                ElementsAre(0.5F, 0));
    EXPECT_THAT(remarksOn(sourceOf(floatWav(4, ambiX))),
                ElementsAre(DiagnosticKind::channelLayout));
}

TEST_F(OrdinaryFiles, ADataSizeThatIsTooSmallLosesNothing) {
    const Audio audio = loopingTone(4800, 48000, 1);
    std::string wav = floatWav(1, audio.samples);
    wav.replace(wav.find("data") + 4, 4, littleEndian({400}));
    const MediaSource source = sourceOf(wav);
    EXPECT_EQ(readAll(source), audio.samples);
    EXPECT_THAT(remarksOn(source), ElementsAre(DiagnosticKind::wrongDataSize));
}

TEST_F(OrdinaryFiles, AStreamThatChangesItsFormatSaysSo) {
    const auto mp3At = [](int hertz) {
        return withoutLameHeader(encode(loopingTone(hertz, hertz), Codec::mp3));
    };
    EXPECT_THAT(problemOf(sourceOf(mp3At(44'100) + mp3At(32'000), ".mp3")),
                HasSubstr("changes its rate"));
}

TEST_F(OrdinaryFiles, AWemIsKnownUnderAnyNameAndItsPrefetchIsNamed) {
    const std::vector<std::int16_t> samples(4000, 8192);
    const std::string wem = pcmWem(samples);
    EXPECT_EQ(readAll(sourceOf(wem, ".wav")), std::vector<float>(4000, 0.25F));
    EXPECT_EQ(readAll(sourceOf(floatWav(1, {0.5}), ".wem")), std::vector<float>{0.5});
    EXPECT_THAT(problemOf(sourceOf(wem.substr(0, 2000), ".wem")), HasSubstr("prefetch"));
}

} // namespace
} // namespace segue::test

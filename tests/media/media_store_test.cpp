#include "base/simd.hpp"
#include "media/dc_filter.hpp"
#include "media_fixture.hpp"

#include <numbers>

#include "media/block_cache.hpp"

#include <numbers>
#include <numeric>

namespace segue::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

class Store : public MediaFixture {
protected:
    /// One frame a millisecond: 1, 2 ... 10.
    MediaSource ramp(const std::string& moreChunks = {}) {
        return sourceOf(encode({1000, 1, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}}, Codec::wavFloat) +
                        moreChunks);
    }

    std::vector<float> readWrapping(const MediaSource& source) {
        auto samples = readAll(source);
        store.reader(source).readWrapping({}, samples);
        return samples;
    }
};

TEST_F(Store, FramesOutsideTheMediaAreSilence) {
    const auto source = ramp();
    EXPECT_THAT(read(source, -2, 3), ElementsAre(0, 0, 1));
    EXPECT_THAT(read(source, 9, 3), ElementsAre(10, 0, 0));
    EXPECT_THAT(read(source, 500, 2), ElementsAre(0, 0));
}

TEST_F(Store, MediaThatCannotPlayAreNamedWithACure) {
    const MediaSource missing{"gone", MediaFile{toUtf8(folder / "gone.wav")}};
    EXPECT_THAT(problemOf(missing),
                AllOf(HasSubstr("missing-media"), HasSubstr("gone.wav"), HasSubstr("restore")));
    EXPECT_THAT(read(missing, 0, 2), ElementsAre(0, 0));
    folder.write("\u00C9t\u00E9.wav", "no audio");
    EXPECT_THAT(problemOf({"", MediaFile{toUtf8(folder / "e\u0301te\u0301.wav")}}),
                HasSubstr("is damaged"))
        << "it is found in the other Unicode form and letter case";
    EXPECT_THAT(problemOf(sourceOf("version https://git-lfs.github.com/spec/v1\n")),
                HasSubstr("git lfs pull"));
    EXPECT_THAT(problemOf(sourceOf("")), HasSubstr("empty"));
    EXPECT_THAT(problemOf(sourceOf("Dear diary, this is no audio.")), HasSubstr("is not WAV"));
    EXPECT_THAT(problemOf({"", MediaFile{toUtf8(folder.path())}}), HasSubstr("cannot be read"));
    EXPECT_THAT(problemOf({"", AbsentMedia{{.message = "not in any bank"}}}),
                HasSubstr("any bank"));
}

TEST_F(Store, FindsAFileInAnotherLetterCase) {
    folder.write("Música/Rain.WAV", encode({1000, 1, {0.5}}, Codec::wavFloat));
    EXPECT_THAT(readAll({"", MediaFile{toUtf8(folder / "música/rain.wav")}}), ElementsAre(0.5));
}

TEST_F(Store, ReadsMediaInsideALargerFile) {
    const std::string wav = encode({1000, 1, {0.5}}, Codec::wavFloat);
    const auto path = toUtf8(folder.write("pack", "12345" + wav + "after"));
    EXPECT_THAT(readAll({"", MediaFile{path, 5, wav.size()}}), ElementsAre(0.5));
}

TEST_F(Store, FileThatShrinksMeanwhileIsSilenceAndIsNamed) {
    const auto source = ramp();
    ASSERT_EQ(store.info(source).length.count, 10);
    std::filesystem::resize_file(toPath(std::get<MediaFile>(source.content).path), 10);
    EXPECT_THAT(read(source, 0, 2), ElementsAre(0, 0));
    EXPECT_THAT(store.lateProblems().at(0).message, HasSubstr("became shorter"));
}

TEST_F(Store, FileThatIsSavedAgainMeanwhileIsNamed) {
    const auto source = ramp();
    readAll(source);
    store.noteIfChanged(source);
    EXPECT_TRUE(store.lateProblems().empty());
    const auto path = toPath(std::get<MediaFile>(source.content).path);
    last_write_time(path, last_write_time(path) + std::chrono::seconds(5));
    store.noteIfChanged(source);
    EXPECT_THAT(store.lateProblems().at(0).message, HasSubstr("changed while"));
}

TEST_F(Store, KeepsFewFilesOpen) {
    if (!std::filesystem::exists("/proc/self/fd")) {
        GTEST_SKIP();
    }
    const std::string wav = encode({1000, 1, {0.5}}, Codec::wavFloat);
    const auto first = sourceOf(wav);
    store.info(first);
    for (int i = 0; i < 300; ++i) {
        store.info(sourceOf(wav));
    }
    EXPECT_LT(std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}), 128);
    EXPECT_THAT(readAll(first), ElementsAre(0.5));
}

TEST_F(Store, EqualSourcesShareAReader) {
    const auto source = ramp();
    auto other = source;
    other.name = "another name";
    EXPECT_EQ(&store.reader(source), &store.reader(other));
    other.edits.trimBegin = Milliseconds{0};
    EXPECT_NE(&store.reader(source), &store.reader(other));
}

TEST(BlockCache, KeepsWhatFitsAndPartOfALoopThatDoesNot) {
    const auto fillsFor = [](std::int64_t blocksInLoop) {
        BlockCache cache(100 * sizeof(float));
        int fills = 0;
        for (std::int64_t i = 0; i < 10 * blocksInLoop; ++i) {
            cache.get({nullptr, {i % blocksInLoop}}, 1, [&](std::span<float>) { ++fills; });
        }
        return fills;
    };
    EXPECT_EQ(fillsFor(100), 100);
    EXPECT_GE(fillsFor(110), 110 + 9 * 10);
    EXPECT_LT(fillsFor(110), 550);
}

TEST_F(Store, TrimsMoveTheLoopAndFadesFollowTheTrims) {
    auto source = ramp(samplerChunk(3, 8));
    source.edits = {.trimBegin = Milliseconds{2},
                    .trimEnd = Milliseconds{8},
                    .fadeIn = {{2}},
                    .fadeOut = {{2}}};
    EXPECT_THAT(readAll(source), ElementsAre(0, 2, 5, 6, 7, 4));
    EXPECT_THAT(read(source, 5, 2), ElementsAre(4, 0));
    EXPECT_EQ(store.info(source).loop, (FrameRange{{1}, {6}}));
}

TEST_F(Store, LoopPointsOfTheSettingsReplaceTheFiles) {
    auto source = ramp(samplerChunk(3, 80));
    source.edits = {.loopBegin = Milliseconds{1}, .loopEnd = FramePos{5}};
    EXPECT_EQ(store.info(source).loop, (FrameRange{{1}, {5}}));
    EXPECT_TRUE(store.info(source).remarks.empty());
    source.edits.loopEnd.reset();
    EXPECT_EQ(store.info(source).loop, (FrameRange{{1}, {10}}));
}

TEST_F(Store, CrossfadeLeadsIntoTheLoopStart) {
    auto source = ramp(samplerChunk(4, 7));
    source.edits.loopCrossfade = {{4}};
    EXPECT_EQ(store.info(source).loop, (FrameRange{{4}, {8}}));
    EXPECT_THAT(readWrapping(source), ElementsAre(1, 2, 3, 4, 5, 5, 5, 5, 9, 10));
    EXPECT_THAT(readAll(source), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
}

TEST_F(Store, CrossfadeOfAWholeFileShortensTheLoop) {
    auto source = ramp();
    source.edits.loopCrossfade = {{2}};
    EXPECT_EQ(store.info(source).loop, (FrameRange{{2}, {10}}));
    EXPECT_THAT(readWrapping(source), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 6));
}

/// The sharpest bend within 5 ms of the wrap. A click is a bend far sharper than the tone's own.
double bendAtWrap(const std::vector<float>& mono) {
    const auto at = [&](std::ptrdiff_t i) {
        return mono[(i + std::ssize(mono)) % std::ssize(mono)];
    };
    double sharpest = 0;
    for (std::ptrdiff_t i = -220; i < 220; ++i) {
        sharpest = std::max<double>(sharpest, std::abs(at(i - 1) - 2 * at(i) + at(i + 1)));
    }
    return sharpest;
}

TEST_F(Store, MendTakesTheClickOutOfALossyLoopAndChangesNothingElse) {
    const Audio tone = loopingTone(22050, 44100, 1);
    const auto plain = sourceOf(encode(tone, Codec::mp3));
    auto mended = plain;
    mended.edits.mendWrap = true;
    const auto before = readWrapping(plain);
    const auto after = readWrapping(mended);
    ASSERT_EQ(after.size(), 22050);
    EXPECT_GT(bendAtWrap(before), 5 * bendAtWrap(tone.samples));
    EXPECT_LT(bendAtWrap(after), bendAtWrap(before) / 8);
    EXPECT_TRUE(std::equal(before.begin() + 111, before.end() - 111, after.begin() + 111));
}

TEST_F(Store, MendLeavesNoHoleInHiss) {
    Audio hiss{44100, 1, std::vector<float>(22050)};
    RandomStream random(1, 0);
    std::ranges::generate(hiss.samples,
                          [&] { return static_cast<float>(random.between(-0.5, 0.5)); });
    auto source = sourceOf(encode(hiss, Codec::mp3));
    source.edits.mendWrap = true;
    auto samples = readWrapping(source);
    const auto power = [&](std::ptrdiff_t from, std::ptrdiff_t count) {
        const auto begin = samples.begin() + from;
        return std::inner_product(begin, begin + count, begin, 0.0) / static_cast<double>(count);
    };
    std::rotate(samples.begin(), samples.end() - 220, samples.end());
    for (std::ptrdiff_t from = 0; from < 440; from += 44) {
        EXPECT_NEAR(10 * std::log10(power(from, 44) / power(0, 22050)), 0, 4) << from;
    }
}

TEST_F(Store, MendLeavesAnAttackOnTheWrapAlone) {
    Audio drum = loopingNoise(22050, 44100, 1);
    for (std::size_t i = 0; i < drum.samples.size(); ++i) {
        drum.samples[i] *= std::exp(-static_cast<float>(i) / 5000);
    }
    auto source = sourceOf(encode(drum, Codec::mp3));
    const auto expected = readAll(source);
    source.edits.mendWrap = true;
    EXPECT_EQ(readWrapping(source), expected);
}

TEST_F(Store, ReadingAheadChangesNoSample) {
    const auto source = sourceOf(encode(loopingNoise(200'000), Codec::flac));
    const auto expected = readAll(source);
    MediaStore live;
    live.startReadingAhead();
    std::vector<float> samples(expected.size());
    for (std::int64_t at = 0; at < 200'000; at += 500) {
        live.reader(source).read({at}, std::span(samples).subspan(at * 2, 1000));
    }
    EXPECT_EQ(largestDifference(samples, expected), 0);
}

TEST_F(Store, MendLeavesLosslessAudioAlone) {
    auto source = sourceOf(encode(loopingNoise(4000), Codec::flac));
    const auto expected = readAll(source);
    source.edits.mendWrap = true;
    EXPECT_EQ(readWrapping(source), expected);
}

TEST_F(Store, ToneHasItsWaveLevelAndEnvelope) {
    ToneGenerator tone{.startHertz = 6000, .gain = {0}};
    const float half = std::numbers::sqrt2_v<float> / 2;
    const auto firstHalfCycle = [&](ToneGenerator::Wave wave, const std::vector<float>& expected) {
        tone.wave = wave;
        EXPECT_THAT(read({"", tone}, 8, 4), Pointwise(FloatNear(1e-6F), expected));
    };
    firstHalfCycle(ToneGenerator::Wave::triangle, {0, 0.5, 1, 0.5});
    firstHalfCycle(ToneGenerator::Wave::square, {0, 1, 1, 1});
    firstHalfCycle(ToneGenerator::Wave::saw, {0, 0.25, 0.5, 0.75});
    firstHalfCycle(ToneGenerator::Wave::sine, {0, half, 1, half});

    tone.attack = tone.decay = tone.sustain = tone.release = {1};
    tone.sustainLevel = toDecibels(0.5);
    const auto samples = readAll({"", tone});
    ASSERT_EQ(samples.size(), 4 * 48);
    EXPECT_NEAR(samples[18], 18.0 / 48, 1e-6);
    EXPECT_NEAR(samples[48 + 18], 1 - 0.5 * 18 / 48, 1e-6);
    EXPECT_NEAR(samples[96 + 18], 0.5, 1e-6);
    EXPECT_NEAR(samples[144 + 18], 0.5 * 30 / 48, 1e-6);
}

TEST_F(Store, SweepHasAsManyCyclesAsItsIntegral) {
    const auto cycles = [&](ToneGenerator::Sweep sweep) {
        const auto samples =
            readAll({"", ToneGenerator{.sweep = sweep, .startHertz = 100, .stopHertz = 1001}});
        int count = 0;
        for (std::size_t i = 1; i < samples.size(); ++i) {
            count += samples[i - 1] < 0 && samples[i] >= 0 ? 1 : 0;
        }
        return count;
    };
    EXPECT_EQ(cycles(ToneGenerator::Sweep::linear), 550);
    EXPECT_EQ(cycles(ToneGenerator::Sweep::logarithmic), static_cast<int>(901 / std::log(10.01)));
}

TEST_F(Store, SilenceHasItsLengthAndNoLoudness) {
    const MediaSource source{"", SilenceGenerator{{250}}};
    EXPECT_EQ(readAll(source), std::vector<float>(12000));
    EXPECT_EQ(store.loudness(source, LoudnessMeasure::integrated), std::nullopt);
}

TEST_F(Store, RemoveDcOffsetIsOnePoleAtTwentyHertzAcrossBlocks) {
    for (const int channels : {1, 2, 3}) {
        Audio audio = loopingNoise(channels == 1 ? 150'001 : 70'001, 44100, channels);
        std::ranges::for_each(audio.samples, [](float& sample) { sample += 0.25F; });
        MediaSource source = sourceOf(encode(audio, Codec::wavFloat));
        EXPECT_EQ(readAll(source), audio.samples);
        source.edits.removeDcOffset = true;
        const std::vector<float> filtered = readAll(source);
        std::vector<double> inputs(channels);
        std::vector<double> outputs(channels);
        double worst = 0;
        for (std::size_t at = 0; at < filtered.size(); ++at) {
            double& expected = outputs[at % channels];
            expected = audio.samples[at] - std::exchange(inputs[at % channels], audio.samples[at]) +
                       (1 - 2 * std::numbers::pi * 20 / 44100) * expected;
            worst = worseOf(worst, filtered[at] - expected);
        }
        EXPECT_LT(worst, 1e-6) << channels;
    }
}

TEST(DcFilter, GivesTheSameBitsOnAnyProcessorAndEndsInTrueSilence) {
    for (const int channels : {1, 2}) {
        std::vector<float> wide = loopingNoise(1001, 8000, channels).samples;
        wide.resize(std::size_t{6000} * channels);
        std::vector<float> narrow = wide;
        DcFilter({8000}, channels).process(wide);
        avx2Allowed = false;
        DcFilter({8000}, channels).process(narrow);
        avx2Allowed = true;
        EXPECT_EQ(wide, narrow);
        EXPECT_NE(wide[std::size_t{1100} * channels], 0);
        EXPECT_EQ(wide.back(), 0);
    }
}

TEST_F(Store, SynthOneMixesItsOscillatorsAtTheirLevels) {
    SynthGenerator synth{.hertz = 480, .level = {-6}};
    synth.oscillators[1] = {.isInverted = true, .cents = 1200, .level = {-12}};
    const double turn = 2 * std::numbers::pi / 10;
    EXPECT_NEAR(read({"", synth}, 48'010, 1)[0],
                toGain({-12}) * std::sin(turn) - toGain({-18}) * std::sin(2 * turn), 1e-6);
}

TEST_F(Store, LoudnessOfTheReferenceTone) {
    // By ITU-R BS.1770, a full-scale 997 Hz sine in one channel reads -3.01 LUFS.
    ToneGenerator tone{.startHertz = 997, .gain = {-20}};
    EXPECT_NEAR(store.loudness({"", tone}, LoudnessMeasure::integrated)->value, -23.01, 0.05);
    // Half of the 100 ms that Momentary Max is measured over.
    tone.sustain = {50};
    EXPECT_NEAR(store.loudness({"", tone}, LoudnessMeasure::momentaryMax)->value, -26.02, 0.05);
}

TEST_F(Store, LoudnessHoldsAtARateTooLowForItsFilter) {
    const auto loudnessAt = [&](int hertz) {
        const auto tone = sourceOf(encode(loopingTone(hertz, hertz, 1), Codec::wavFloat));
        return store.loudness(tone, LoudnessMeasure::integrated).value_or(silence).value;
    };
    // Repeating frames adds treble, which the filter weights up.
    EXPECT_NEAR(loudnessAt(3000), loudnessAt(48000), 0.6);
}

} // namespace
} // namespace segue::test

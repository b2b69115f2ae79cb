#include "check/diff/file_diff.hpp"

#include "base/random.hpp"
#include "media/audio_writer.hpp"
#include "support/folders.hpp"

#include <gmock/gmock.h>

#include <numbers>

namespace segue::test {
namespace {

using Stereo = std::vector<float>;

Stereo noiseOf(std::size_t frames, std::uint64_t seed = 1) {
    RandomStream random(seed, 0);
    Stereo stereo(2 * frames);
    std::ranges::generate(stereo, [&] { return static_cast<float>(random.between(-0.2, 0.2)); });
    return stereo;
}

Stereo delayed(Stereo stereo, std::size_t frames) {
    stereo.insert(stereo.begin(), 2 * frames, 0.0F);
    return stereo;
}

class FileDiff : public ::testing::Test {
protected:
    std::filesystem::path write(const char* name, const Stereo& stereo, OutputSpec spec = {}) {
        spec.path = folder / name;
        spec.length = {std::ssize(stereo) / 2};
        const auto writer = createAudioWriter(spec);
        writer->write({}, stereo);
        writer->finish();
        return spec.path;
    }

    FileDifference compare(const Stereo& older, const Stereo& newer,
                           const FileDiffOptions& options = {}) {
        return compareFiles(write("old.wav", older, {.labels = {{{100}, "Entry: A"}}}),
                            write("new.wav", newer), options);
    }

    ScratchFolder folder;
    const Stereo music = noiseOf(60'000);
};

TEST_F(FileDiff, ADelayedCopyIsAlignedToTheFrameAndCancels) {
    const auto later = compare(music, delayed(music, 12'345));
    EXPECT_EQ(later.offset.count, 12'345);
    EXPECT_EQ(later.audio.peak, silence);
    EXPECT_TRUE(later.audio.partings.empty());
    EXPECT_EQ(compare(delayed(music, 777), music).offset.count, -777);
}

TEST_F(FileDiff, ACaptureThatMissedTheStartIsAlignedAndPartsThere) {
    const auto found = compare(music, Stereo(music.begin() + 2 * 5000, music.end()));
    EXPECT_EQ(found.offset.count, -5000);
    ASSERT_EQ(found.audio.partings.size(), 1U);
    EXPECT_EQ(found.audio.partings[0].range, (FrameRange{{0}, {5000}}));
}

TEST_F(FileDiff, ALoopIsAlignedAtItsFirstPass) {
    Stereo loop;
    for (int pass = 0; pass < 12; ++pass) {
        loop.insert(loop.end(), music.begin(), music.begin() + 2 * 4000);
    }
    EXPECT_EQ(compare(loop, delayed(loop, 300)).offset.count, 300);
}

TEST_F(FileDiff, OneWrongSampleIsFoundOnItsFrameAndWritten) {
    Stereo clicked = delayed(music, 50);
    clicked[2 * 30'050 + 1] += 0.25F;
    const auto found = compare(music, clicked, {.output = folder / "difference.wav"});
    ASSERT_EQ(found.audio.partings.size(), 1U);
    EXPECT_EQ(found.audio.partings[0].range, (FrameRange{{30'000}, {30'001}}));
    EXPECT_NEAR(found.audio.peak.value, -12.04, 0.01);
    EXPECT_EQ(found.markers.at(0), "Entry: A");
    EXPECT_EQ(readCueMarkers(folder / "difference.wav").at(0).at.index, 30'050);
}

TEST_F(FileDiff, TheDifferenceGoesIntoAnyFormatAndFolder) {
    compare(music, noiseOf(60'000, 2), {.output = folder / "new/difference.flac"});
    EXPECT_EQ(
        compareFiles(folder / "new/difference.flac", folder / "old.wav", {}).olderLength.count,
        60'000);
}

TEST_F(FileDiff, AChangeOfLevelIsMeasured) {
    Stereo halved = music;
    std::ranges::transform(halved, halved.begin(), [](float sample) { return sample / 2; });
    const auto found = compare(music, halved);
    EXPECT_NEAR(found.audio.gain.value, -6.02, 0.01);
    EXPECT_NEAR(found.audio.residual.value, -6.02, 0.01);
    EXPECT_EQ(found.audio.partings.size(), 1U);
}

TEST_F(FileDiff, RoundingToSixteenBitsIsWithinTheTolerance) {
    const auto found = compareFiles(write("old.wav", music),
                                    write("new.wav", music, {.format = SampleFormat::s16}), {});
    EXPECT_TRUE(found.audio.partings.empty());
    EXPECT_NE(found.audio.peak, silence);
}

TEST_F(FileDiff, TheSameChirpAtTwoRatesIsTheSame) {
    const auto chirp = [](int rate) {
        Stereo stereo;
        for (int frame = 0; frame < rate; ++frame) {
            const double t = static_cast<double>(frame) / rate;
            const double swell = std::sin(std::numbers::pi * t);
            stereo.insert(stereo.end(), 2,
                          static_cast<float>(0.3 * swell * swell * std::sin(9000 * t * t)));
        }
        return stereo;
    };
    const auto found = compareFiles(write("old.wav", chirp(48000)),
                                    write("new.wav", chirp(44100), {.rate = {44100}}), {});
    EXPECT_EQ(found.offset.count, 0);
    EXPECT_LT(found.audio.residual.value, -80);
}

TEST_F(FileDiff, UnrelatedAudioIsNotAligned) {
    const auto found = compare(music, noiseOf(60'000, 2));
    EXPECT_FALSE(found.aligned);
    EXPECT_EQ(found.offset.count, 0);
    EXPECT_TRUE(compare(Stereo(100), Stereo(40)).audio.partings.empty());
}

TEST_F(FileDiff, AFileThatCannotPlayIsRefused) {
    EXPECT_THROW(compareFiles(write("old.wav", music), folder.write("new.wav", "junk"), {}), Error);
}

} // namespace
} // namespace segue::test

#include "audio_files/audio_files.hpp"
#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "base/parallel.hpp"
#include "base/simd.hpp"
#include "media/output/wav_writer.hpp"
#include "support/folders.hpp"

#include <gmock/gmock.h>
#include <sndfile.h>

namespace segue::test {
namespace {

Clipping writeWhole(OutputSpec spec, std::span<const float> stereo) {
    spec.length = {std::ssize(stereo) / 2};
    const auto writer = createAudioWriter(spec);
    writer->write({}, stereo);
    return writer->finish();
}

using SoundFile = std::unique_ptr<SNDFILE, decltype(&sf_close)>;

SoundFile openWithSndfile(const std::filesystem::path& path, SF_INFO& info) {
    return {sf_open(toUtf8(path).c_str(), SFM_READ, &info), sf_close};
}

TEST(WavWriter, RoundsEachFormatToItsNearestValueInAnyOrder) {
    const ScratchFolder folder;
    const Audio noise = loopingNoise(20 * 1003, 44100);
    for (const auto& [format, scale] : {std::pair{SampleFormat::s16, 0x1p15},
                                        {SampleFormat::s24, 0x1p23},
                                        {SampleFormat::f32, 0x1p200}}) {
        const auto writer =
            createAudioWriter({folder / "mix.WAV", {44100}, format, {noise.frames()}});
        ASSERT_TRUE(writer->acceptsAnyOrder());
        parallelFor(20, 3, [&](std::size_t item, int) {
            const auto at = static_cast<std::int64_t>(19 - item) * 1003;
            writer->write({at}, std::span(noise.samples).subspan(2 * at, 2 * 1003));
        });
        EXPECT_EQ(writer->finish().samples, 0);
        std::vector<float> expected = noise.samples;
        for (float& sample : expected) {
            sample = static_cast<float>(std::nearbyint(sample * scale) / scale);
        }
        const Audio back = decodeWithSndfile(folder / "mix.WAV");
        EXPECT_EQ(back.hertz, 44100);
        EXPECT_TRUE(back.samples == expected) << scale;
    }
}

TEST(WavWriter, SaturatesAndSaysWhere) {
    const ScratchFolder folder;
    std::vector<float> stereo(2 * 50000);
    stereo[2 * 10] = 1.2F;
    stereo[2 * 12001 + 1] = -3e30F;
    stereo[2 * 30000] = 1;
    stereo[2 * 49999] = 1.5F;
    for (const bool vectors : {false, true}) {
        avx2Allowed = vectors;
        const Clipping clipping = writeWhole({folder / "loud.wav", {}, SampleFormat::s16}, stereo);
        EXPECT_EQ(clipping.samples, 3);
        EXPECT_EQ(clipping.peak, 3e30F);
        EXPECT_EQ(clipping.places, (std::vector<FrameRange>{{{10}, {12002}}, {{49999}, {50000}}}));
        const Audio back = decodeWithSndfile(folder / "loud.wav");
        EXPECT_EQ(back.samples[2 * 10], 32767 / 32768.0F);
        EXPECT_EQ(back.samples[2 * 12001 + 1], -1);
    }
    EXPECT_EQ(writeWhole({folder / "loud.wav", {}, SampleFormat::f32}, stereo).samples, 0);
    EXPECT_EQ(decodeWithSndfile(folder / "loud.wav").samples[2 * 10], 1.2F);
}

TEST(WavWriter, LabelsItsCuesAndLoopsOnlyWhenAsked) {
    const ScratchFolder folder;
    OutputSpec spec{.path = folder / "cues.wav",
                    .labels = {{{0}, "Entry: 戦闘"}, {{70}, "Cue: été"}, {{101}, "too late"}}};
    writeWhole(spec, std::vector<float>(200));
    EXPECT_THAT(readFile(spec.path), testing::Not(testing::HasSubstr("smpl")));

    spec.loop = {{20}, {100}};
    writeWhole(spec, std::vector<float>(200));
    SF_INFO info{};
    const SoundFile file = openWithSndfile(spec.path, info);
    const auto cues = std::make_unique<SF_CUES>();
    ASSERT_TRUE(sf_command(file.get(), SFC_GET_CUE, cues.get(), sizeof *cues));
    ASSERT_EQ(cues->cue_count, 2);
    EXPECT_EQ(cues->cue_points[1].sample_offset, 70);
    SF_INSTRUMENT instrument{};
    ASSERT_TRUE(sf_command(file.get(), SFC_GET_INSTRUMENT, &instrument, sizeof instrument));
    EXPECT_EQ(instrument.loops[0].start, 20);
    EXPECT_EQ(instrument.loops[0].end, 100);

    // libsndfile stops reading labels at the first ltxt.
    const auto region = [](std::uint32_t id) {
        return riffChunk("ltxt", littleEndian({id, 0}) + "rgn " + littleEndian({0, 0}));
    };
    const auto label = [](std::uint32_t id, const std::string& text) {
        return riffChunk("labl", littleEndian({id}) + text + '\0');
    };
    const std::string bytes = readFile(spec.path);
    EXPECT_THAT(bytes, testing::HasSubstr(riffChunk("LIST", "adtl" + label(1, "Entry: 戦闘") +
                                                                label(2, "Cue: été") + region(1) +
                                                                region(2))))
        << "FFmpeg reads no label that follows a region";
    EXPECT_EQ(bytes.substr(4, 4), littleEndian({static_cast<std::uint32_t>(bytes.size() - 8)}));
}

TEST(WavWriter, TurnsToRf64PastFourGigabytes) {
    const ScratchFolder folder;
    constexpr std::int64_t frames = 1 << 30;
    EXPECT_THAT(layOutWav({.format = SampleFormat::s16, .length = {frames - 10}}).head,
                testing::StartsWith("RIFF"));
#ifdef _WIN32
    GTEST_SKIP() << "the file would not be sparse";
#endif
    const auto writer = createAudioWriter(
        {folder / "long.wav", {}, SampleFormat::s16, {frames + 1}, {{{frames}, "End"}}});
    writer->write({frames}, std::array{0.5F, -0.25F});
    writer->finish();
    SF_INFO info{};
    const SoundFile file = openWithSndfile(folder / "long.wav", info);
    EXPECT_EQ(info.format, SF_FORMAT_RF64 | SF_FORMAT_PCM_16);
    ASSERT_EQ(info.frames, frames + 1);
    std::array<float, 2> last{};
    sf_seek(file.get(), frames, SEEK_SET);
    sf_readf_float(file.get(), last.data(), 1);
    EXPECT_THAT(last, testing::ElementsAre(0.5F, -0.25F));
}

TEST(WavWriter, LeavesNothingUnlessFinished) {
    const ScratchFolder folder;
    createAudioWriter({.path = folder / "dropped.wav", .length = {1}})
        ->write({}, std::array{0.0F, 0.0F});
    EXPECT_THROW(createAudioWriter({.path = folder / "mix.xyz"}), Error);
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

} // namespace
} // namespace segue::test

#include "program.hpp"

#include "app/source.hpp"

#include <fmt/format.h>

#include <numbers>

namespace segue::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Delivery : public ProgramTest {
protected:
    FrameRange loopOf(const std::string& file) const {
        const Source source(folder / file);
        return source.media().info(source.score().media.at(0)).loop.value_or(FrameRange{});
    }

    /// As an engine would play it.
    Audio playedByItsLoop(const std::string& file, std::int64_t frames) const {
        const FrameRange loop = loopOf(file);
        Audio played = audioOf(file);
        EXPECT_EQ(loop.end.index, played.frames());
        const Audio pass = sliceOf(played, loop.begin.index, loop.end.index);
        while (played.frames() < frames && pass.frames() > 0) {
            played.samples.insert(played.samples.end(), pass.samples.begin(), pass.samples.end());
        }
        return sliceOf(played, 0, frames);
    }

    /// "List" plays A, B and C, of 1 s each with a tail, as `root` says.
    void writeThree(const std::string& root, int hertz = 48000) {
        std::string segments;
        for (const std::string name : {"A", "B", "C"}) {
            addAudio(name + ".wav", exactNoise(name[0], hertz * 13 / 10, hertz));
            segments += segmentOf(name, {}, clipTrack("T" + name, name + ".wav", 0, 1300));
        }
        setMusic(playlistOf("List", root, segments));
    }

    static double powerOf(const Audio& audio) {
        double sum = 0;
        for (const float sample : audio.samples) {
            sum += double{sample} * sample;
        }
        return sum / static_cast<double>(audio.samples.size());
    }

    /// Of the difference, in dB against `reference`.
    static double errorOf(Audio audio, const Audio& reference) {
        EXPECT_EQ(audio.frames(), reference.frames());
        audio.samples.resize(reference.samples.size());
        std::ranges::transform(audio.samples, reference.samples, audio.samples.begin(),
                               std::minus{});
        return 10 * std::log10(powerOf(audio) / powerOf(reference));
    }
};

TEST_F(Delivery, ALoopFilePlayedByItsLoopPointsIsTheLongRender) {
    writeSong();
    render({"Song", "--loop"}, "loop.wav");
    // From where the first pass is as far in as the tail of a pass before it would reach.
    EXPECT_EQ(loopOf("loop.wav"), (FrameRange{{84'000}, {180'000}}));
    EXPECT_EQ(largestDifference(playedByItsLoop("loop.wav", 480'000), render({"Song", "-t", "10"})),
              0);
    EXPECT_EQ(loopOf("out.wav"), FrameRange{});
}

TEST_F(Delivery, ALoopFileHoldsAWholePassOfNestedRepeats) {
    writeThree(groupOf("r", "LoopCount=1",
                       itemOf("C") + groupOf("g", "LoopCount=0", itemOf("A", 3) + itemOf("B"))));
    render({"List", "--loop"}, "loop.wav");
    EXPECT_EQ(loopOf("loop.wav").length().count, 4 * 48'000);
    EXPECT_EQ(largestDifference(playedByItsLoop("loop.wav", 720'000), render({"List", "-t", "15"})),
              0);
}

TEST_F(Delivery, AResampledLoopFileIsTheLongRenderToo) {
    writeThree(groupOf("r", "LoopCount=0", itemOf("A") + itemOf("B")), 44100);
    render({"List", "--loop"}, "loop.wav");
    EXPECT_LT(largestDifference(playedByItsLoop("loop.wav", 336'000), render({"List", "-t", "7"})),
              1e-5);
}

TEST_F(Delivery, ARandomPlaylistIsFrozenAndSaysOnWhat) {
    writeThree(groupOf("r", "LoopCount=0; PlayMode=3", itemOf("A") + itemOf("B") + itemOf("C")));
    const auto result = run({"render", ".", "List", "--loop", "--seed", "4", "-o", "loop.wav"});
    Words pass;
    for (const auto& [frame, label] : cuesOf("loop.wav")) {
        if (frame < loopOf("loop.wav").length().count) {
            pass.push_back(label.substr(label.size() - 1));
        }
    }
    EXPECT_THAT(pass, ::testing::IsSupersetOf({"A", "B", "C"}));
    EXPECT_NE(pass.front(), pass.back());
    EXPECT_THAT(result.errors, HasSubstr(fmt::format("frozen on {};", fmt::join(pass, ", "))));
    const auto picks = fmt::format("List={0},{0},{0},{0}", fmt::join(pass, ","));
    EXPECT_EQ(largestDifference(playedByItsLoop("loop.wav", 528'000),
                                render({"List", "--pick", picks, "-t", "11"})),
              0);
}

TEST_F(Delivery, ALoneSegmentLoopsFromItsExitCueToItsEntryCue) {
    writeSong();
    render({"Loop", "--loop"}, "loop.wav");
    Audio expected{48000, 2, std::vector<float>(2 * 384'000)};
    for (std::int64_t start = 0; start < 384'000; start += 96'000) {
        mixInto(expected, loopAudio, start);
    }
    EXPECT_EQ(largestDifference(playedByItsLoop("loop.wav", 384'000), expected), 0);
}

TEST_F(Delivery, AScenesLoopsMakeALoopFileOnlyIfTheyFitEachOther) {
    for (const auto& [name, frames] : {std::pair("a", 20'000), {"b", 30'000}, {"c", 30'011}}) {
        folder.write(fmt::format("{}.wav", name),
                     encode(exactNoise(frames, frames), Codec::wavFloat));
    }
    const auto layer = [](const char* name) {
        return fmt::format("[layers.{0}]\nfile = '{0}.wav'\nloop = true\n", name);
    };
    folder.write("fit.toml", layer("a") + layer("b"));
    folder.write("unfit.toml", layer("a") + layer("c"));
    ASSERT_EQ(run({"render", "fit.toml", "--loop"}).status, 0);
    ASSERT_EQ(run({"render", "fit.toml", "-t", "4s", "-o", "long.wav"}).status, 0);
    EXPECT_EQ(loopOf("fit.wav"), (FrameRange{{0}, {60'000}}));
    EXPECT_EQ(largestDifference(playedByItsLoop("fit.wav", 192'000), audioOf("long.wav")), 0);
    const auto refused = run({"render", "unfit.toml", "--loop"});
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.errors, HasSubstr("do not fit each other"));
}

TEST_F(Delivery, LoopsEndWithTheLastTailAndNoPickup) {
    writeSong();
    Audio expected{48000, 2, std::vector<float>(2 * 276'000)};
    mixInto(expected, introAudio, 0);
    mixInto(expected, loopAudio, 36'000);
    mixInto(expected, loopAudio, 132'000);
    EXPECT_EQ(largestDifference(render({"Song", "--loops", "2"}), expected), 0);
    EXPECT_EQ(cuesOf("out.wav").size(), 3U);
}

TEST_F(Delivery, ALoopingSoundEndsWithWhatFollowsItsLoop) {
    const Audio audio = exactNoise(3, 5000);
    const auto wav = encode(audio, Codec::wavFloat);
    folder.write("a.wav", riffWave(wav.substr(12) + samplerChunk(1000, 3999)));
    ASSERT_EQ(run({"render", "a.wav", "--loops", "2", "-o", "out.wav"}).status, 0);
    Audio expected = sliceOf(audio, 0, 4000);
    expected.samples.resize(2 * 8000);
    mixInto(expected, sliceOf(audio, 1000, 5000), 4000);
    EXPECT_EQ(largestDifference(audioOf("out.wav"), expected), 0);
}

TEST_F(Delivery, AFadeFollowsTheLoopsOrCoversTheEndOfALength) {
    writeSong();
    const Audio plain = render({"Song", "-t", "7s"});
    const Audio faded = render({"Song", "--loops", "2", "--fade-out", "2s"});
    ASSERT_EQ(faded.frames(), 336'000);
    EXPECT_EQ(largestDifference(sliceOf(faded, 0, 240'001), sliceOf(plain, 0, 240'001)), 0);
    EXPECT_NEAR(faded.samples[2 * 288'000], plain.samples[2 * 288'000] / 2, 1e-6);
    EXPECT_NEAR(faded.samples.back(), 0, 1e-6);
    EXPECT_EQ(largestDifference(render({"Song", "-t", "7s", "--fade-out", "2s"}), faded), 0);
}

TEST_F(Delivery, StemsAreAlignedAndSumToTheMix) {
    addAudio("intro.wav", introAudio);
    addAudio("loop.wav", loopAudio);
    const auto toMusicBus = props("OverrideOutput=True") + refs("OutputBus=MusicBus");
    const auto segments = segmentOf("A", {}, clipTrack("Bass", "intro.wav", 0, 1500, toMusicBus)) +
                          segmentOf("B", {}, clipTrack("Lead/1", "loop.wav", 0, 1200));
    setMusic(object("MusicPlaylistContainer", "List",
                    refs("OutputBus=Main") +
                        wrap("Playlist", groupOf("r", "LoopCount=1", itemOf("A") + itemOf("B"))) +
                        children(segments)));
    const Audio mix = render({"List"});
    ASSERT_EQ(run({"render", ".", "List", "--stems"}).status, 0);
    ASSERT_EQ(run({"render", ".", "List", "--stems=bus", "-o", "busses"}).status, 0);
    EXPECT_THAT(filesIn("List"), ElementsAre("Bass.wav", "Lead_1.wav"));
    EXPECT_THAT(filesIn("busses"), ElementsAre("Main.wav", "MusicBus.wav"));
    Audio sum = audioOf("List/Bass.wav");
    EXPECT_EQ(largestDifference(sliceOf(sum, 0, 72'000), introAudio), 0);
    EXPECT_EQ(largestDifference(sum, audioOf("busses/MusicBus.wav")), 0);
    mixInto(sum, audioOf("List/Lead_1.wav"), 0);
    EXPECT_EQ(largestDifference(sum, mix), 0);
}

TEST_F(Delivery, EveryFormatIsGaplessAndKeepsItsLoop) {
    const Audio tone = loopingTone(50'001);
    folder.write("tone.wav", encode(tone, Codec::wav16));
    const Audio source = audioOf("tone.wav");
    for (const std::string type : {"flac", "ogg", "opus", "mp3"}) {
        SCOPED_TRACE(type);
        const auto result = run({"render", "tone.wav", "--loop", "-o", "out." + type});
        ASSERT_EQ(result.status, 0) << result.errors;
        EXPECT_EQ(loopOf("out." + type), (FrameRange{{0}, {50'001}}));
        const Audio decoded = audioOf("out." + type);
        // A slip of one frame would leave an error of -25 dB.
        EXPECT_LT(errorOf(decoded, source), type == "flac" ? -300 : -35);
        EXPECT_LT(errorOf(sliceOf(decoded, 0, 200), sliceOf(source, 0, 200)), -28);
        EXPECT_LT(errorOf(sliceOf(decoded, 49'801, 50'001), sliceOf(source, 49'801, 50'001)), -28);
        ASSERT_EQ(run({"render", "tone.wav", "--loop", "-j", "3", "-o", "again." + type}).status,
                  0);
        EXPECT_TRUE(readFile(folder / ("out." + type)) == readFile(folder / ("again." + type)));
    }
}

TEST_F(Delivery, EveryFormatOfALoopPassesTheCheck) {
    for (const std::string type : {"wav", "flac", "ogg", "opus", "mp3"}) {
        ASSERT_EQ(run({"render", example, "Explore-A", "--loop", "-o", "a." + type}).status, 0);
        const auto result = run({"check", "a." + type, "--json"});
        EXPECT_EQ(result.status, 0) << result.output;
        EXPECT_THAT(result.output,
                    AllOf(HasSubstr("\"findings\""), ::testing::Not(HasSubstr("\"click\"")),
                          ::testing::Not(HasSubstr("\"gap\""))));
    }
}

TEST_F(Delivery, AVeryShortFileKeepsItsLengthInEveryFormat) {
    writeSong();
    for (const std::string type : {"flac", "ogg", "opus", "mp3"}) {
        ASSERT_EQ(run({"render", ".", "Song", "-t", "30ms", "-o", "out." + type}).status, 0);
        EXPECT_EQ(audioOf("out." + type).frames(), 1440) << type;
        EXPECT_THAT(readFile(folder / ("out." + type)), HasSubstr("Entry: Intro"));
    }
}

TEST_F(Delivery, WhatAFormatCannotHoldIsRefused) {
    writeSong();
    for (const Words& flags :
         {Words{"-o", "x/a.opus", "--rate", "44100"}, Words{"-o", "x/a.mp3", "--rate", "96000"},
          Words{"-o", "x/a.flac", "--format", "f32"}, Words{"-o", "x/a.aac"}}) {
        Words words{"render", ".", "Intro"};
        words.insert(words.end(), flags.begin(), flags.end());
        const auto result = run(words);
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.errors, HasSubstr(flags[1]));
        EXPECT_THAT(filesIn("x"), ElementsAre());
    }
}

TEST_F(Delivery, LoudnessIsToldAndChangedOnlyOnRequest) {
    // EBU Tech 3341: a stereo sine of 1 kHz at -23 dBFS is -23 LUFS.
    Audio sine{48000, 2};
    for (int i = 0; i < 96'000; ++i) {
        const double sample = std::pow(10, -23.0 / 20) * std::sin(2 * std::numbers::pi * i / 48);
        sine.samples.insert(sine.samples.end(), 2, static_cast<float>(sample));
    }
    addAudio("sine.wav", sine);
    setMusic(segmentOf("Sine", {0, 2000}, clipTrack("T", "sine.wav", 0, 2000)));
    EXPECT_THAT(run({"render", ".", "Sine", "--loudness", "--format", "f32"}).errors,
                HasSubstr("-23.0 LUFS, true peak -23.0 dBTP"));
    EXPECT_EQ(largestDifference(audioOf("Sine.wav"), sine), 0);
    EXPECT_NEAR(render({"Sine", "--normalize", "-14"}).samples.at(24), std::pow(10, -14.0 / 20),
                1e-3);
}

TEST_F(Delivery, ABatchGoesOnPastAFailure) {
    writeSong();
    folder.write("jobs/short.toml", "length = '2s'");
    folder.write("jobs/all.toml", R"(
        folder = "done"
        format = "f32"
        job = [{ target = "Song", script = "short.toml" },
               { target = "Snog" },
               { target = "Song", script = "absent.toml" },
               { target = "song", loops = 1 },
               { target = "Loop", output = "Intro.wav" },
               { target = "Intro", output = "./intro.wav" },
               { target = "Intro" }])");
    const auto result = run({"render", ".", "--batch", "jobs/all.toml"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, AllOf(HasSubstr("Snog"), HasSubstr("absent.toml"),
                                     HasSubstr("earlier job"), HasSubstr("3 of 7")));
    EXPECT_THAT(filesIn("jobs/done"),
                ElementsAre("Intro (2).wav", "Intro.wav", "Song (2).wav", "Song.wav"));
    EXPECT_EQ(largestDifference(audioOf("jobs/done/Song.wav"), render({"Song", "-t", "2"})), 0);
    EXPECT_EQ(audioOf("jobs/done/Song (2).wav").frames(), 180'000);
    EXPECT_EQ(largestDifference(audioOf("jobs/done/Intro.wav"), loopAudio), 0);
}

TEST_F(Delivery, NoJobWritesOverTheSidecarsOrStemsOfAnother) {
    writeSong();
    folder.write("jobs.toml", R"(
        folder = "done"
        markers = "audacity"
        job = [{ target = "Song", loops = 1 },
               { target = "Song", loops = 2, type = "flac" },
               { target = "Song", loops = 1, stems = "track", output = "stems/" },
               { target = "Intro", output = "stems/band.flac" }])");
    EXPECT_EQ(run({"render", ".", "--batch", "jobs.toml"}).status, 0);
    EXPECT_LT(readFile(folder / "done/Song.labels.txt").size(),
              readFile(folder / "done/Song.flac.labels.txt").size());
    EXPECT_THAT(filesIn("done/stems"),
                ElementsAre("Band (2).labels.txt", "Band (2).wav", "Horn.labels.txt", "Horn.wav",
                            "band.flac", "band.labels.txt"));
}

} // namespace
} // namespace segue::test

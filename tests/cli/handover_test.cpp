#include "audio_files/tune.hpp"
#include "program.hpp"

#include <nlohmann/json.hpp>

// Music on its way to another engine, an editor or a video.
namespace segue::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Handover : public ProgramTest {
protected:
    void writeScene(const std::string& text) {
        folder.write("rain.wav", encode(scaled(loopingNoise(170'000), 0.3F), Codec::wavFloat));
        folder.write("tone.wav", encode(loopingTone(48'000), Codec::wavFloat));
        folder.write("scene.toml", text);
    }
    Audio renderScene(Words arguments) const {
        arguments.insert(arguments.begin(),
                         {"render", "scene.toml", "--format", "f32", "-o", "out.wav"});
        const ProcessResult result = run(arguments);
        EXPECT_EQ(result.status, 0) << result.errors;
        return audioOf("out.wav");
    }
    static double peakOf(const Audio& audio, std::int64_t from) {
        return std::ranges::max(sliceOf(audio, from, from + 4800).samples);
    }
};

TEST_F(Handover, ALoopWithNoIntroRunsFromItsEntryCueWithItsTailAndPickupFoldedIn) {
    writeSong();
    Audio expected = sliceOf(loopAudio, 12'000, 108'000);
    mixInto(expected, sliceOf(loopAudio, 108'000, 144'000), 0);
    mixInto(expected, sliceOf(loopAudio, 0, 12'000), 84'000);
    EXPECT_LT(largestDifference(render({"Song", "--loop", "--no-intro"}), expected), 1e-6);
    EXPECT_THAT(readFile(folder / "out.wav"), HasSubstr("acid"));
    EXPECT_EQ(run({"render", "P.wproj", "Song", "--no-intro"}).status, 2);
}

TEST_F(Handover, ASceneLoopsAtAnyLength) {
    writeScene("[layers.rain]\nfile = 'rain.wav'\nloop = true\nfade_in = 2\n[layers.hum]\nfile = "
               "'tone.wav'\nloop = true\nvolume = 0.1\npitch = 0.93\n");
    EXPECT_EQ(renderScene({"--loop", "-t", "10s"}).frames(), 480'000);
    const ProcessResult check = run({"check", "out.wav", "--fail-on", "warning"});
    EXPECT_EQ(check.status, 0) << check.output;
    EXPECT_THAT(readFile(folder / "out.wav"), HasSubstr("smpl"));
}

TEST_F(Handover, StemsGoIntoGroups) {
    addAudio("intro.wav", introAudio);
    setMusic(segmentOf("Piece", {},
                       clipTrack("Kick 1", "intro.wav", 0, 1000) +
                           clipTrack("Big_SNARE", "intro.wav", 0, 1000) +
                           clipTrack("Viola", "intro.wav", 0, 1000) +
                           clipTrack("Sidekick", "intro.wav", 0, 1000)));
    const ProcessResult result = run({"render", "P.wproj", "Piece", "--format", "f32", "--group",
                                      "Drums=kick*,snare", "--group", "Brass=horn", "-o", "stems"});
    EXPECT_THAT(result.errors, HasSubstr("nothing that sounds fits the group Brass"));
    EXPECT_THAT(filesIn("stems"), ElementsAre("Drums.wav", "Sidekick.wav", "Viola.wav"));
    EXPECT_LT(largestDifference(audioOf("stems/Drums.wav"), scaled(audioOf("stems/Viola.wav"), 2)),
              1e-6);
}

TEST_F(Handover, AWavCarriesItsTimeStamp) {
    writeSong();
    render({"Song", "-t", "1s", "--timestamp", "01:00:02:12", "--fps", "24"});
    const std::string bytes = readFile(folder / "out.wav");
    EXPECT_EQ(bytes.substr(bytes.find("bext") + 8 + 338, 8),
              littleEndian({3602 * 48'000 + 24'000, 0}));
    EXPECT_THAT(run({"render", "P.wproj", "Song", "--timestamp", "1h", "-o", "a.ogg"}).errors,
                HasSubstr("cannot carry a time stamp"));
}

TEST_F(Handover, ThePlanSaysWhereEachClipComesFrom) {
    writeScene("[layers.rain]\nfile = 'rain.wav'\nloop = true\nvolume = '-6 dB'\nfade_in = 2\n");
    const auto voice =
        nlohmann::json::parse(run({"plan", "scene.toml", "--voices", "--json"}).output)
            .at("voices")
            .at(0);
    EXPECT_TRUE(equivalent(toPath(voice.at("path").get<std::string>()), folder / "rain.wav"));
    EXPECT_EQ(voice.at("offsetSeconds"), 0);
    EXPECT_EQ(voice.at("gainDecibels"), -6);
    EXPECT_NEAR(voice.at("fades").at(0).at("end").get<double>(), 96'000, 1024);
}

TEST_F(Handover, ALayerFollowsAParameterAndHasALowPass) {
    writeScene("[parameters]\nintensity = 80\n[layers.hum]\nfile = 'tone.wav'\nloop = true\nfollow "
               "= { parameter = 'intensity', at = [20, 80], volume = [0, 1] }\n");
    const Audio audio =
        renderScene({"-t", "3s", "--at", "1s", "intensity=50", "--at", "2s", "intensity=10"});
    const double full = peakOf(audio, 24'000);
    EXPECT_GT(full, 0.1);
    EXPECT_NEAR(peakOf(audio, 72'000) / full, 0.5, 0.01);
    EXPECT_EQ(peakOf(audio, 120'000), 0);

    writeScene("[layers.hum]\nfile = 'tone.wav'\nloop = true\nlowpass = '440 Hz'\n");
    EXPECT_NEAR(peakOf(renderScene({"-t", "1s"}), 24'000) / full, std::sqrt(0.5), 0.02);
}

TEST_F(Handover, ALayerStartsAtAPlaceThatTheSeedChooses) {
    writeScene("[layers.rain]\nfile = 'rain.wav'\nloop = true\nstart = 'random'\n");
    const auto offsetWith = [&](const std::string& seed) {
        return nlohmann::json::parse(run({"plan", "scene.toml", "--seed", seed, "--json"}).output)
            .at("voices")
            .at(0)
            .at("offsetSeconds")
            .get<double>();
    };
    EXPECT_NE(offsetWith("1"), offsetWith("2"));
    const Audio expected =
        cycled(audioOf("rain.wav"), std::llround(offsetWith("1") * 48'000) + 4800, 240'000 - 4800);
    EXPECT_LT(largestDifference(sliceOf(renderScene({"-t", "5s", "--seed", "1"}), 4800, 240'000),
                                expected),
              1e-5);
}

TEST_F(Handover, ALogPlaysAsItsFlagsWouldAndListsWhatIsUnknownOnce) {
    folder.write("game.csv", "Time;Name;Value\r\n14:03:20;Gameplay;Explore\r\n14:03:21;Footstep;"
                             "\r\n14:03:22,5;Gameplay;Combat\r\n14:03:23;Footstep;\r\n");
    const ProcessResult logged =
        run({"render", example, "Music", "--log", "game.csv", "-o", "a.wav"});
    EXPECT_EQ(logged.status, 0);
    EXPECT_THAT(logged.errors, HasSubstr("does not have: Footstep\n"));
    run({"render", example, "Music", "--set", "Gameplay=Explore", "--at", "2.5s", "Gameplay=Combat",
         "-t", "13s", "-o", "b.wav"});
    EXPECT_EQ(largestDifference(audioOf("a.wav"), audioOf("b.wav")), 0);
}

TEST_F(Handover, MusicThatTheLogStartsPlaysOnceAndFromThen) {
    writeSong();
    unit("Events/Events.wwu", eventOf("Play_Song", 1, "Song"));
    folder.write("game.csv", "12,Play_Song\n");
    const Audio audio = render({"Song", "--log", "game.csv", "--log-offset", "10s", "-t", "2.5s"});
    EXPECT_EQ(peakOf(audio, 90'000), 0);
    EXPECT_LT(largestDifference(sliceOf(audio, 96'000, 120'000), sliceOf(introAudio, 0, 24'000)),
              1e-6);
}

#ifndef _WIN32
TEST_F(Handover, AVideoKeepsItsSoundAndGainsTheRender) {
    writeScene("[layers.rain]\nfile = 'rain.wav'\nloop = true\n");
    const auto ffmpeg = [&](Words arguments) {
        arguments.insert(arguments.begin(), {"ffmpeg", "-v", "error", "-y"});
        EXPECT_EQ(runProcess({arguments, folder.path()}).errors, "");
    };
    ffmpeg({"-f", "lavfi", "-i", "color=s=32x32:d=1", "-i", "tone.wav", "-c:v", "mpeg4", "-c:a",
            "pcm_f32le", "capture.mov"});
    const ProcessResult result =
        run({"render", "scene.toml", "--video", "capture.mov", "-o", "with music.mov"});
    ASSERT_EQ(result.status, 0) << result.errors;
    ffmpeg({"-i", "with music.mov", "-map", "0:v", "-f", "null", "-", "-map", "0:a", "-c:a",
            "pcm_f32le", "heard.wav"});
    Audio expected = audioOf("tone.wav");
    mixInto(expected, audioOf("rain.wav"), 0);
    EXPECT_LT(largestDifference(sliceOf(audioOf("heard.wav"), 4800, 43'200),
                                sliceOf(expected, 4800, 43'200)),
              0.1);

    const std::string capture = readFile(folder / "capture.mov");
    EXPECT_EQ(run({"render", "scene.toml", "--video", "capture.mov", "-o", "capture.mov"}).status,
              2);
    EXPECT_EQ(readFile(folder / "capture.mov"), capture);
}
#endif

} // namespace
} // namespace segue::test

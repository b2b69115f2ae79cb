#include "audio_files/audio_files.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "support/folders.hpp"

#include <gmock/gmock.h>

#include <cstring>
#include <thread>

namespace segue::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// SDL's disk driver stands in for the sound card.
class Play : public testing::Test {
protected:
    void SetUp() override {
        folder.write("rain.mp3", encode(loopingNoise(9000, 44100), Codec::mp3));
        folder.write("calm.wav", encode(loopingTone(12000), Codec::wav16));
        folder.write("tense.flac", encode(loopingNoise(12000), Codec::flac));
        folder.write("door.wav", encode(loopingTone(2000, 32000, 1), Codec::wav16));
        folder.write("scene.toml", R"(
            layers.rain = {file = "rain.mp3", loop = true, swell = {volume = 0.5, period = 1}}
            layers.drip = {file = "door.wav", every = [0.05, 0.2], pitch = [0.8, 1.2], volume = 0.1}
            layers.door = {file = "door.wav", on = "knock", volume = [0.1, 0.3]}
            layers.music = {switch = "mood", tempo = 960, when = {calm = "calm.wav", tense = "tense.flac"}}
        )");
    }

    ProcessRequest command(std::vector<std::string> arguments, std::string input = {}) const {
        arguments.insert(arguments.begin(), toUtf8(buildFolder() / "segue"));
        return {std::move(arguments),
                folder.path(),
                {{"SDL_AUDIODRIVER", "disk"},
                 {"SDL_DISKAUDIOFILE", "heard.raw"},
                 {"SDL_DISKAUDIODELAY", "2"},
                 // SDL would otherwise look for the desktop's message bus.
                 {"DBUS_SESSION_BUS_ADDRESS", "disabled:"},
                 {"DBUS_SYSTEM_BUS_ADDRESS", "disabled:"}},
                std::move(input)};
    }

    /// The device writes silence for as long as it is open before and after.
    static std::vector<float> withoutSilentEnds(std::vector<float> samples) {
        const auto sounds = [](float sample) { return sample != 0; };
        samples.erase(std::find_if(samples.rbegin(), samples.rend(), sounds).base(), samples.end());
        samples.erase(samples.begin(), std::ranges::find_if(samples, sounds));
        return samples;
    }

    std::vector<float> heard() const {
        const std::string bytes = readFile(folder / "heard.raw");
        std::vector<float> samples(bytes.size() / sizeof(float));
        std::memcpy(samples.data(), bytes.data(), samples.size() * sizeof(float));
        return withoutSilentEnds(samples);
    }

    void expectHeardEqualsRenderOfTheSavedScript() const {
        const auto render = runProcess(command({"render", "scene.toml", "--script", "take.toml",
                                                "--format", "f32", "-o", "take.wav"}));
        ASSERT_EQ(render.status, 0) << render.errors;
        const auto rendered = withoutSilentEnds(decodeWithSndfile(folder / "take.wav").samples);
        ASSERT_GT(rendered.size(), 20000);
        EXPECT_EQ(heard().size(), rendered.size());
        EXPECT_TRUE(heard() == rendered);
    }

    ScratchFolder folder;
};

// Windows has no way to send Ctrl-C to one process.
#ifndef _WIN32
TEST_F(Play, WhatIsHeardUntilControlCEqualsTheRenderOfWhatWasEntered) {
    // Input is read 4 KiB at a time, so the lines after each filler arrive while it plays.
    std::string filler;
    for (int i = 0; i < 64; ++i) {
        filler += std::string(63, '#') + '\n';
    }
    Process playing(command({"play", "scene.toml", "--seed", "5", "--save-script", "take.toml"},
                            "knock\n" + filler + "mood = tense\r\nknok\n" + filler + "3"));
    const auto hasHeardAll = [](const std::string& output) {
        return output.find("Transition: calm > tense") != std::string::npos &&
               output.find("Shot: door") != output.rfind("Shot: door") &&
               output.find("0:01.") != std::string::npos;
    };
    for (int i = 0; i < 6000 && !hasHeardAll(playing.output()); ++i) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    playing.interrupt();
    const auto played = playing.wait();
    ASSERT_EQ(played.status, 0) << played.errors;
    EXPECT_TRUE(hasHeardAll(played.output)) << played.output;
    EXPECT_THAT(played.errors, HasSubstr("did you mean \"knock\""));
    expectHeardEqualsRenderOfTheSavedScript();
}
#endif

TEST_F(Play, StartsAnywhere) {
    const auto played = runProcess(command(
        {"play", "scene.toml", "--from", "1:55", "-t", "0.5s", "--save-script", "take.toml"},
        "knock\n"));
    ASSERT_EQ(played.status, 0) << played.errors;
    EXPECT_THAT(played.output, AllOf(HasSubstr("1:55.000  Shot: door"), Not(HasSubstr("1:54"))));
    expectHeardEqualsRenderOfTheSavedScript();
}

TEST_F(Play, EndsWithTheSoundOrOnQuit) {
    folder.write("once.toml", "layers.a.file = 'calm.wav'");
    EXPECT_EQ(runProcess(command({"play", "once.toml"})).status, 0);
    EXPECT_EQ(heard(), decodeWithSndfile(folder / "calm.wav").samples);
    EXPECT_EQ(runProcess(command({"play", "scene.toml"}, "quit\n")).status, 0);
}

TEST_F(Play, MissingMediaAreNamedAndGiveStatus1) {
    std::filesystem::remove(folder / "rain.mp3");
    const auto played = runProcess(command({"play", "scene.toml", "-t", "0.1s"}));
    EXPECT_EQ(played.status, 1);
    EXPECT_THAT(played.errors, HasSubstr("rain.mp3"));
}

TEST_F(Play, LoneFileThatCannotPlayIsRefused) {
    folder.write("song.m4a", "1234ftypM4A ");
    const auto played = runProcess(command({"play", "song.m4a"}));
    EXPECT_EQ(played.status, 2);
    EXPECT_THAT(played.errors, AllOf(HasSubstr("is AAC"), HasSubstr("ffmpeg -i")));
}

TEST_F(Play, NoSoundDeviceGivesAClearMessageAndLeavesNoScript) {
    auto request = command({"play", "scene.toml", "--save-script", "take.toml"});
    request.environment["SDL_AUDIODRIVER"] = "no-such-driver";
    const auto played = runProcess(request);
    EXPECT_EQ(played.status, 2);
    EXPECT_THAT(played.errors, AllOf(HasSubstr("no sound device"), HasSubstr("segue render")));
    EXPECT_FALSE(std::filesystem::exists(folder / "take.toml"));
}

} // namespace
} // namespace segue::test

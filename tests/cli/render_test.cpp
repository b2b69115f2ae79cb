#include "program.hpp"

#include "base/random.hpp"

#include <fmt/format.h>

#include <numbers>
#include <thread>

#ifdef __linux__
#include <sys/inotify.h>
#include <unistd.h>
#endif

namespace segue::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Render : public ProgramTest {
protected:
    static Audio toneAt(int hertz, double seconds) {
        Audio tone{hertz, 2};
        for (int i = 0; i < seconds * hertz; ++i) {
            const double phase = 2 * std::numbers::pi * 997 * i / hertz;
            tone.samples.insert(tone.samples.end(), 2, static_cast<float>(0.5 * std::sin(phase)));
        }
        return tone;
    }

    /// The first 1.23 s and the rest of two seconds, each in a file and a segment of its own.
    void writeCutTone(int hertz) {
        const Audio tone = toneAt(hertz, 2);
        const std::int64_t cut = hertz * 123 / 100;
        addAudio("head.wav", sliceOf(tone, 0, cut));
        addAudio("rest.wav", sliceOf(tone, cut, tone.frames()));
        addAudio("whole.wav", tone);
        setMusic(playlistOf("Cut", groupOf("cut", "LoopCount=1", itemOf("Head") + itemOf("Rest")),
                            segmentOf("Head", {0, 1230}, clipTrack("H", "head.wav", 0, 1230)) +
                                segmentOf("Rest", {0, 770}, clipTrack("R", "rest.wav", 0, 770))) +
                 segmentOf("Whole", {0, 2000}, clipTrack("W", "whole.wav", 0, 2000)));
    }

    /// "Flat" is 4 s at 0.5, and its volume follows Speed along these points.
    void writeFlatUnder(std::string_view points) {
        addAudio("flat.wav", {48000, 2, std::vector<float>(2 * 192'000, 0.5F)});
        const auto rtpc = wrap("RTPC", refs("ControlInput=Speed") + curve(1, points));
        const auto volume = R"(<PropertyList><Property Name="Volume">)" + wrap("RTPCList", rtpc) +
                            "</Property></PropertyList>";
        setMusic(segmentOf("Flat", {0, 4000}, clipTrack("T", "flat.wav", 0, 4000, volume)));
    }

    /// Flags for one random performance of the example's music.
    static Words randomPerformance(RandomStream& random) {
        const std::array changes{"Gameplay=Story", "Gameplay=Explore", "Gameplay=Combat",
                                 "Find_Treasure"};
        Words words{"Music",
                    "--format",
                    "f32",
                    "--seed",
                    std::to_string(random.below(1000)),
                    "--set",
                    changes.at(random.below(3)),
                    "--rate",
                    random.below(2) == 0 ? "48000" : "44100"};
        for (int i = 0; i < 3; ++i) {
            words.insert(words.end(), {"--at", fmt::format("{:.5f}", random.between(0, 9)),
                                       changes.at(random.below(4))});
        }
        return words;
    }

    void renderExample(Words performance, const Words& more) const {
        performance.insert(performance.begin(), {"render", example});
        performance.insert(performance.end(), more.begin(), more.end());
        const auto result = run(performance);
        ASSERT_EQ(result.status, 0) << result.errors;
    }
};

TEST_F(Render, ACutToneIsTheUncutTone) {
    writeCutTone(48000);
    EXPECT_EQ(largestDifference(render({"Cut"}), toneAt(48000, 2)), 0);
    EXPECT_EQ(cuesOf("out.wav"), (Cues{{0, "Entry: Head"}, {59'040, "Entry: Rest"}}));
}

TEST_F(Render, ACutToneIsTheUncutToneFrom44100To48000) {
    writeCutTone(44100);
    const Audio cut = render({"Cut", "--resample", "best"});
    EXPECT_LT(largestDifference(cut, render({"Whole", "--resample", "best"})), 1e-4);
    // Away from the two ends, where the tone itself starts and stops.
    EXPECT_LT(
        largestDifference(sliceOf(cut, 2000, 94'000), sliceOf(toneAt(48000, 2), 2000, 94'000)),
        1e-4);
}

TEST_F(Render, PickupsAndTailsOverlapOnTheirFrames) {
    writeSong();
    Audio expected{48000, 2, std::vector<float>(2 * 288'000)};
    mixInto(expected, introAudio, 0);
    for (const std::int64_t entry : {48'000, 144'000, 240'000}) {
        mixInto(expected, loopAudio, entry - 12'000);
    }
    EXPECT_EQ(largestDifference(render({"Song", "-t", "6s"}), expected), 0);
    EXPECT_EQ(cuesOf("out.wav"), (Cues{{0, "Entry: Intro"},
                                       {48'000, "Entry: Loop"},
                                       {144'000, "Entry: Loop"},
                                       {240'000, "Entry: Loop"}}));
    for (const char* format : {"s16", "s24"}) {
        EXPECT_EQ(largestDifference(render({"Song", "-t", "6", "--format", format}), expected), 0);
    }
}

TEST_F(Render, JapaneseAndAccentedNamesSurvive) {
    addAudio("戦闘 é/テーマ ü.wav", introAudio);
    setMusic(
        segmentOf("戦闘テーマ Été", {0, 1000}, clipTrack("T", "戦闘 é\\テーマ ü.wav", 0, 1500)));
    const auto result =
        run({"render", ".", "戦闘テーマ éTÉ", "-o", "出力 à/", "--markers=audacity"});
    ASSERT_EQ(result.status, 0) << result.errors;
    EXPECT_EQ(largestDifference(audioOf("出力 à/戦闘テーマ Été.wav"), introAudio), 0);
    EXPECT_EQ(cuesOf("出力 à/戦闘テーマ Été.wav"), (Cues{{0, "Entry: 戦闘テーマ Été"}}));
    EXPECT_EQ(readFile(folder / "出力 à/戦闘テーマ Été.labels.txt"),
              "0.000000\t0.000000\tEntry: 戦闘テーマ Été\n");
}

TEST_F(Render, TheBytesDoNotDependOnTheThreads) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
        SCOPED_TRACE(seed);
        RandomStream random(seed, 2);
        const Words performance = randomPerformance(random);
        renderExample(performance, {"-t", "12s", "--jobs", "1", "-o", "a.wav"});
        renderExample(performance, {"-t", "12s", "-j", std::to_string(2 + seed), "-o", "b.wav"});
        EXPECT_TRUE(readFile(folder / "a.wav") == readFile(folder / "b.wav"));
    }
}

TEST_F(Render, AWindowIsTheSameSliceOfAFullRender) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
        SCOPED_TRACE(seed);
        RandomStream random(seed, 3);
        const Words performance = randomPerformance(random);
        renderExample(performance, {"-t", "12s", "-o", "full.wav"});
        const Audio full = audioOf("full.wav");
        const auto begin = static_cast<std::int64_t>(random.below(400'000));
        const auto length = static_cast<std::int64_t>(1 + random.below(100'000));
        const auto time = [&](std::int64_t frames) {
            return fmt::format("{:.7f}", static_cast<double>(frames) / full.hertz);
        };
        renderExample(performance, {"--from", time(begin), "-t", time(length), "-o", "part.wav"});
        EXPECT_EQ(largestDifference(audioOf("part.wav"), sliceOf(full, begin, begin + length)), 0);
        Cues inside;
        for (const auto& [frame, label] : cuesOf("full.wav")) {
            if (begin <= frame && frame < begin + length) {
                inside.emplace_back(frame - begin, label);
            }
        }
        EXPECT_EQ(cuesOf("part.wav"), inside);
    }
}

TEST_F(Render, WithNoLengthItGoesTenSecondsPastTheFirstReturnAndTheLastChange) {
    writeSong();
    EXPECT_EQ(render({"Song", "--rate", "8000"}).frames(), 13 * 8000);
    EXPECT_EQ(render({"Song", "--rate", "8000", "--at", "7s", "Place=Cave"}).frames(), 17 * 8000);
    EXPECT_EQ(render({"Intro"}).frames(), 72'000);
}

TEST_F(Render, WithNoLengthMusicThatEndsIsPlayedToItsEndOrForTenMinutes) {
    addAudio("a.wav", exactNoise(1, 1000, 1000));
    const auto listOf = [](const std::string& name, int loops) {
        return playlistOf(name, groupOf(name, "LoopCount=1", itemOf(name + "A", loops)),
                          segmentOf(name + "A", {}, clipTrack(name + "T", "a.wav", 0, 1000)));
    };
    setMusic(listOf("Short", 20) + listOf("Long", 900));
    EXPECT_EQ(render({"Short", "--rate", "1000"}).frames(), 20'000);
    EXPECT_EQ(render({"Long", "--rate", "1000", "--at", "11m", "Hit"}).frames(), 600'000);
}

TEST_F(Render, ASavedScriptGivesTheSameFileAsItsFlags) {
    renderExample({"Music", "--cycle", "Gameplay=Explore,Combat", "--every", "4s", "--seed", "9"},
                  {"--at", "1.5", "Treasure_Found", "--pick", "Explore=explore-c", "-t", "9s", "-o",
                   "a.wav", "--save-script", "s.toml"});
    renderExample({"Music"}, {"--script", "s.toml", "-o", "b.wav"});
    EXPECT_TRUE(readFile(folder / "a.wav") == readFile(folder / "b.wav"));
    EXPECT_THAT(cuesOf("a.wav"),
                ::testing::IsSupersetOf(Cues{{192'000, "Switch: Gameplay=Combat"},
                                             {384'000, "Switch: Gameplay=Explore"}}));
    EXPECT_EQ(cuesOf("a.wav").at(0).second, "Entry: Explore-C");
}

TEST_F(Render, ARampMovesAParameterEvenly) {
    writeFlatUnder("0,0; 100,-20");
    const Audio audio = render({"Flat", "--set", "Speed=0", "--ramp", "1s", "2.048s", "Speed=100"});
    ASSERT_EQ(audio.frames(), 192'000);
    EXPECT_EQ(audio.samples[2 * 47'000], 0.5F);
    EXPECT_NEAR(audio.samples[2 * 97'152], 0.5 * std::pow(10, -10.0 / 20), 1e-4);
    EXPECT_NEAR(audio.samples[2 * 150'000], 0.05, 1e-6);
}

TEST_F(Render, ADefaultThatMutesEverythingIsOpenedForAnObjectAndNamedForAnEvent) {
    writeFlatUnder("60,-200; 90,0; 100,6");
    unit("Events/E.wwu", eventOf("Go", 1, "Flat"));
    EXPECT_THAT(run({"render", ".", "Flat"}).errors, HasSubstr("starts with Speed=90"));
    EXPECT_EQ(audioOf("Flat.wav").samples.at(0), 0.5F);
    EXPECT_EQ(render({"Flat", "--at", "1s", "Speed=90"}).samples.at(0), 0);
    EXPECT_THAT(run({"render", ".", "Go"}).errors, HasSubstr("--set Speed=90"));
    EXPECT_EQ(audioOf("Go.wav").samples.at(0), 0);
    EXPECT_EQ(run({"plan", ".", "Go", "--set", "Speed=80"}).errors, "");
}

TEST_F(Render, AnObjectGetsTheValuesThatMakeItSoundButAnEventDoesNot) {
    addAudio("a.wav", introAudio);
    const auto entry = wrap("Entry", wrap("Path", ref("PathElementRef", "Wood")) +
                                         wrap("AudioNodeInfo", ref("AudioNodeRef", "A")));
    setMusic(object("MusicSwitchContainer", "Sw",
                    wrap("ArgumentList", ref("ArgumentRef", "Place")) + wrap("EntryList", entry) +
                        children(segmentOf("A", {}, clipTrack("T", "a.wav", 0, 1500)))));
    unit("Events/E.wwu", eventOf("Go", 1, "Sw"));
    const auto ofObject = run({"render", ".", "Sw"});
    EXPECT_THAT(ofObject.errors, HasSubstr("Place=Wood"));
    EXPECT_EQ(largestDifference(audioOf("Sw.wav"), introAudio), 0);
    const auto ofEvent = run({"render", ".", "Go"});
    EXPECT_EQ(ofEvent.status, 0);
    EXPECT_THAT(ofEvent.errors, AllOf(HasSubstr("warning"), HasSubstr("plays nothing"),
                                      HasSubstr("--set Place=Wood")));
    EXPECT_EQ(audioOf("Go.wav").frames(), 48'000);
}

TEST_F(Render, ValuesAreAssumedOnlyWhereNeededAndLeaveTheFirstChangeSomethingToDo) {
    EXPECT_EQ(run({"plan", example, "Music"}).errors, "");
    addAudio("a.wav", introAudio);
    std::string entries;
    std::string segments;
    for (const std::string value : {"Cave", "Wood"}) {
        entries += wrap("Entry", wrap("Path", ref("PathElementRef", value)) +
                                     wrap("AudioNodeInfo", ref("AudioNodeRef", "In" + value)));
        segments += segmentOf("In" + value, {}, clipTrack("T" + value, "a.wav", 0, 1500));
    }
    setMusic(object("MusicSwitchContainer", "Sw",
                    wrap("ArgumentList", ref("ArgumentRef", "Place")) + wrap("EntryList", entries) +
                        children(segments)));
    EXPECT_THAT(run({"plan", ".", "Sw", "--at", "0.5", "Place=Cave"}).errors,
                HasSubstr("Place=Wood"));
    EXPECT_THAT(run({"plan", ".", "Sw", "--at", "0.5", "Place=Wood"}).errors,
                HasSubstr("Place=Cave"));
}

TEST_F(Render, SeveralTargetsGoIntoAFolderUnderTheirNames) {
    EXPECT_EQ(run({"render", example, "--all", "-t", "1s", "-o", "all"}).status, 0);
    EXPECT_THAT(filesIn("all"), ElementsAre("Combat.wav", "Enter_Combat.wav", "Enter_Explore.wav",
                                            "Enter_Story.wav", "Explore.wav", "Find_Treasure.wav",
                                            "Play_Music.wav", "Stop_Music.wav", "Story.wav"));
    EXPECT_EQ(run({"render", example, "story", "Alarm", "-t", "1", "-o", "two", "--markers",
                   "reaper", "--type", "flac"})
                  .status,
              0);
    EXPECT_THAT(filesIn("two"),
                ElementsAre("Alarm.flac", "Alarm.markers.csv", "Story.flac", "Story.markers.csv"));
}

TEST_F(Render, ClippingSaturatesAndIsAWarningWithItsPlace) {
    Audio loud{48000, 2, std::vector<float>(2 * 48'000)};
    loud.samples[2 * 24'000] = 2;
    addAudio("loud.wav", loud);
    setMusic(segmentOf("Loud", {}, clipTrack("T", "loud.wav", 0, 1000)));
    const auto result = run({"render", ".", "Loud", "--format", "s16"});
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.errors, HasSubstr("clipped 1 sample by up to 6.0 dB, at 0:00.500"));
    EXPECT_EQ(audioOf("Loud.wav").samples.at(2 * 24'000), 32767.0F / 32768);
}

#ifndef _WIN32
TEST_F(Render, TheEditorGetsTheFileAsOneArgumentAndIsRemembered) {
    const auto editor =
        folder.write("my tools/audacity",
                     "#!/bin/sh\nprintf '[%s]' \"$@\" > \"$1.new\"; mv \"$1.new\" \"$1.seen\"\n");
    std::filesystem::permissions(editor, std::filesystem::perms::owner_all);
    for (const auto& [flag, output] :
         {std::pair("--open=my tools/audacity", "a; $(b).wav"), std::pair("--open", "c.wav")}) {
        ASSERT_EQ(run({"render", example, flag, "Alarm", "-o", output}).status, 0);
        const auto seen = folder / (std::string(output) + ".seen");
        for (int wait = 0; wait < 3000 && !std::filesystem::exists(seen); ++wait) {
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        EXPECT_EQ(readFile(seen), "[" + toUtf8(std::filesystem::canonical(folder / output)) + "]");
    }
    EXPECT_TRUE(std::filesystem::exists(folder / "c.labels.txt"));
}
#endif

#ifdef __linux__
TEST_F(Render, OpensOnlyTheMediaOfItsTarget) {
    writeSong();
    const auto opensLoop = [&](const std::string& target) {
        const int watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
        inotify_add_watch(watch, (folder / "Originals/SFX/loop.wav").c_str(), IN_OPEN);
        render({target});
        std::array<char, sizeof(inotify_event)> event{};
        const bool wasOpened = read(watch, event.data(), event.size()) > 0;
        close(watch);
        return wasOpened;
    };
    EXPECT_FALSE(opensLoop("Intro"));
    EXPECT_TRUE(opensLoop("Loop"));
}
#endif

} // namespace
} // namespace segue::test

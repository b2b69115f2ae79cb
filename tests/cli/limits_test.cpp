#include "refusal.hpp"

#include "bank_writer/bank_writer.hpp"
#include "media/media_store.hpp"

#include <fmt/format.h>

namespace segue::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class Limits : public RefusalTest {
protected:
    /// With that much address space, and a cap on processor time. The cap is there to end a
    /// runaway: it is ten times what the slowest refusal takes, so that no machine's speed decides.
    ProcessResult runCapped(const Words& arguments, [[maybe_unused]] int gibibytes = 1) const {
#if defined(SEGUE_SANITIZED) || defined(_WIN32)
        return run(arguments);
#else
        Words words = arguments;
        words.insert(words.end(), {"--jobs", "2"});
        return runLimited({fmt::format("-v {}", gibibytes << 20), "-t 120"}, words);
#endif
    }

    /// Of endless containers, one within the other, round a sound that has no source.
    std::string refusalOfEmptyLoops(int depth, int transitionType) {
        std::string inner = object("Sound", "Nothing", "");
        const auto endless = props(fmt::format(
            "PlayMechanismStepOrContinuous=0; PlayMechanismLoop=True; "
            "PlayMechanismSpecialTransitions=True; PlayMechanismSpecialTransitionsType={}; "
            "PlayMechanismSpecialTransitionsValue=0.001",
            transitionType));
        for (int level = depth; level > 0; --level) {
            const auto body = endless + children(inner);
            inner = object("RandomSequenceContainer", fmt::format("Level{}", level), body);
        }
        setMusic(inner);
        return refusalOf(runCapped(renderWith({"Level1", "-t", "90h"})));
    }

    /// Of a script that posts this many times on one frame.
    std::string refusalOfPosts(const std::string& name, int count) const {
        std::string script = "[[at]]\ntime = 1\npost = [";
        for (int i = 0; i < count; ++i) {
            script += "'" + name + "',\n";
        }
        folder.write("many.toml", script + "]");
        return refusalOf(runCapped(renderWith({"Song", "--script", "many.toml"})));
    }
};

TEST_F(Limits, ADurationPastTheLimitIsRefused) {
    for (const Words& words :
         {Words{"Song", "-t", "101h"}, Words{"Song", "-t", "1e300"},
          Words{"Song", "--from", "60h", "-t", "60h"}, Words{"Song", "--at", "9999h", "Hit"}}) {
        EXPECT_THAT(refusalOf(runCapped(renderWith(words))), HasSubstr("limit of 100 hours"));
    }
}

TEST_F(Limits, ACycleThatStepsWithoutEndIsRefused) {
    const auto cycling = [&](const char* every) {
        return refusalOf(runCapped(
            renderWith({"Intro", "--cycle", "Place=Cave,Wood", "--every", every, "-t", "9h"})));
    };
    EXPECT_THAT(cycling("0"), HasSubstr("at least 1 ms"));
    EXPECT_THAT(cycling("1ms"), HasSubstr("1000000"));
}

TEST_F(Limits, EventsThatPostEachOtherAreRefused) {
    unit("Events/E.wwu", eventOf("Ping", 41, "Pong") + eventOf("Pong", 41, "Ping"));
    EXPECT_THAT(refusalOf(runCapped(renderWith({"Ping"}))), ::testing::ContainsRegex("P[io]ng"));
}

TEST_F(Limits, NestingPastTheLimitIsRefused) {
    std::string opening;
    std::string closing;
    for (int depth = 0; depth < 20'000; ++depth) {
        opening +=
            fmt::format(R"(<BlendContainer Name="B{0}" ShortID="{0}"><ChildrenList>)", depth + 1);
        closing += "</ChildrenList></BlendContainer>";
    }
    setMusic(opening + closing);
    EXPECT_THAT(refusalOf(runCapped(renderWith({"B1"}))), HasSubstr("128"));
}

TEST_F(Limits, AFileAboveTheLimitIsRefused) {
    std::filesystem::resize_file(folder.write("big.toml", ""), std::uintmax_t{3} << 30);
    EXPECT_THAT(refusalOf(runCapped(renderWith({"Song", "--script", "big.toml"}))),
                HasSubstr("limit of"));
}

TEST_F(Limits, AnEndlessLoopOfEmptySegmentsDoesNotHang) {
    setMusic(playlistOf("Spin", groupOf("r", "LoopCount=0", itemOf("Empty")),
                        segmentOf("Empty", {0, 0}, "")));
    const auto result = runCapped({"render", ".", "Spin"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, AllOf(HasSubstr("Spin"), HasSubstr("segments of no length")));
}

TEST_F(Limits, LoopsThatMultiplyWithoutAVoiceAreRefused) {
    constexpr int sampleAccurate = 2;
    constexpr int triggerRate = 3;
    EXPECT_THAT(refusalOfEmptyLoops(8, sampleAccurate), HasSubstr("would start at once"));
    EXPECT_THAT(refusalOfEmptyLoops(8, triggerRate), HasSubstr("would be under way"));
#ifndef SEGUE_SANITIZED
    EXPECT_THAT(refusalOfEmptyLoops(1, triggerRate), HasSubstr("more than 4000000"));
#endif
}

TEST_F(Limits, ATriggerRateNearZeroIsRefused) {
    const auto sound = object("Sound", "Tick", children(audioFile("loop.wav")));
    setMusic(object("RandomSequenceContainer", "Hail",
                    props("PlayMechanismStepOrContinuous=0; PlayMechanismLoop=True; "
                          "PlayMechanismSpecialTransitions=True; "
                          "PlayMechanismSpecialTransitionsType=3; "
                          "PlayMechanismSpecialTransitionsValue=0.0000001") +
                        children(sound)));
    EXPECT_THAT(refusalOf(runCapped(renderWith({"Hail", "-t", "90h"}))), HasSubstr("trigger rate"));
}

TEST_F(Limits, NumbersAndSamplesThatAreNotFiniteNeverReachTheOutput) {
    Audio damaged = introAudio;
    damaged.samples[10] = NAN;
    damaged.samples[11] = HUGE_VALF;
    addAudio("intro.wav", damaged);
    damaged.samples[10] = damaged.samples[11] = 0;
    EXPECT_EQ(largestDifference(render({"Intro"}), damaged), 0);

    for (const char* volume : {"Volume=NaN", "Volume=1e308"}) {
        setMusic(
            segmentOf("Huge", {0, 1e300}, clipTrack("T", "loop.wav", 0, 1e300, props(volume))));
        const auto result = runCapped({"render", ".", "Huge", "-t", "1s", "--format", "f32"});
        if (result.status == 2) {
            EXPECT_THAT(result.errors, HasSubstr("Music.wwu"));
        } else {
            const auto finite = [](float sample) { return std::isfinite(sample); };
            EXPECT_TRUE(std::ranges::all_of(audioOf("Huge.wav").samples, finite)) << volume;
        }
    }
}

TEST_F(Limits, NoOptionTakesANumberThatIsNotFiniteOrIsHuge) {
    for (const std::string number : {"nan", "inf", "1e300", "99999999999999999999"}) {
        for (const Words& words : {Words{"-t", number},
                                   {"--from", number},
                                   {"--fade-out", number},
                                   {"--loops", number},
                                   {"--seed", number},
                                   {"--rate", number},
                                   {"--normalize", number},
                                   {"--jobs", number},
                                   {"--at", number, "Hit"},
                                   {"--ramp", "1", number, "Speed=1"},
                                   {"--cycle", "Place=Cave,Wood", "--every", number},
                                   {"--pick", "Band=" + number}}) {
            EXPECT_THAT(refusalOf(run(renderWith(words))),
                        ::testing::AnyOf(HasSubstr(number), HasSubstr("limit of 100 hours")))
                << words[0];
        }
    }
}

TEST_F(Limits, NoStoredFileTakesANumberThatIsNotFiniteOrIsHuge) {
    for (const std::string number : {"nan", "inf", "1e300", "-1"}) {
        for (const char* key : {"length", "from", "fade_out", "loops", "seed", "rate", "version",
                                "at.time", "normalize"}) {
            folder.write("jobs.toml",
                         fmt::format("{} = {}\n[[job]]", key,
                                     key[0] == 'n' && number == "-1" ? "-71" : number));
            EXPECT_THAT(refusalOf(run({"render", ".", "--batch", "jobs.toml", "-o", "out"})),
                        HasSubstr(fmt::format("jobs.toml:1: {}: ", key)));
        }
        folder.write("config/settings.toml", "length = " + (number == "1e300" ? "-1e300" : number));
        EXPECT_THAT(refusalOf(run(renderWith({"Song", "--open"}))),
                    HasSubstr("settings.toml:1: length: must be"));
    }
}

TEST_F(Limits, ParentsThatFormACycleAreRefused) {
    BankWriter bank("Ring", 154);
    bank.actorMixer(1, {.parent = 2});
    bank.actorMixer(2, {.parent = 1});
    folder.write("banks/Ring.bnk", bank.bytes());
    EXPECT_THAT(refusalOf(runCapped({"list", "banks"})), HasSubstr("128"));
}

TEST_F(Limits, TooMuchAtOnceIsRefused) {
    unit("Containers/Sounds.wwu", object("Sound", "Tick", children(audioFile("loop.wav"))));
    EXPECT_THAT(refusalOfPosts("Tick", 4097), HasSubstr("more than 4096 voices"));
    EXPECT_THAT(refusalOfPosts("Hit", 66'000), HasSubstr("more than 65536 actions"));
}

TEST_F(Limits, TooManyVoicesInOneRenderAreRefused) {
    setMusic(playlistOf("Buzz", groupOf("r", "LoopCount=0", itemOf("Blip")),
                        segmentOf("Blip", {0, 5}, clipTrack("T", "loop.wav", 0, 5))));
    EXPECT_THAT(refusalOf(runCapped(renderWith({"Buzz", "-t", "90h"}), 2)),
                HasSubstr("more than 1000000"));
}

TEST_F(Limits, TooManyObjectsAreRefused) {
    BankWriter bank("Crowd", 154);
    for (ShortId id = 1; id <= 2'000'001; ++id) {
        bank.object(2, id, "");
    }
    folder.write("banks/Crowd.bnk", bank.bytes());
    EXPECT_THAT(refusalOf(runCapped({"list", "banks"})), HasSubstr("more than 2000000 objects"));
}

TEST_F(Limits, AFileWithTooManyChannelsIsNamed) {
    addAudio("intro.wav", {48000, 65, std::vector<float>(65 * 100)});
    const auto result = runCapped({"render", ".", "Intro"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, AllOf(HasSubstr("intro.wav"), HasSubstr("channels")));
}

TEST_F(Limits, AMidiFileWithTooManyNotesIsNamed) {
    using namespace std::string_literals;
    // The track is 0x600001 bytes: one status byte, and three for each of 0x200000 events.
    std::string midi = "MThd\0\0\0\6\0\0\0\1\0\x60MTrk\0\x60\0\1\1\x90\x3C\x40"s;
    for (int event = 1; event < 0x200000; ++event) {
        midi += event % 2 == 0 ? "\1\x3C\x40"s : "\1\x3C\0"s;
    }
    const MediaSource source{"dense.mid", MediaFile{toUtf8(folder.write("dense.mid", midi))}};
    MediaStore media;
    EXPECT_THAT(media.midi(source).problem.value_or(Diagnostic{}).message,
                HasSubstr("limit of 1000000"));
}

TEST_F(Limits, TooManyChangesOrJobsAreRefused) {
    EXPECT_THAT(refusalOfPosts("Hit", 1'000'001), HasSubstr("limit of 1000000 changes"));
    std::string jobs;
    for (int i = 0; i <= 100'000; ++i) {
        jobs += "[[job]]\n";
    }
    folder.write("jobs.toml", jobs);
    EXPECT_THAT(refusalOf(runCapped({"render", ".", "--batch", "jobs.toml", "-o", "out"})),
                HasSubstr("limit of 100000 jobs"));
}

} // namespace
} // namespace segue::test

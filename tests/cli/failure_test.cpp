#include "refusal.hpp"

namespace segue::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

using BadInput = RefusalTest;

TEST_F(BadInput, BrokenXmlIsNamedWithItsLine) {
    folder.write("Containers/Music.wwu", "<WwiseDocument>\n<A>\n</B>");
    EXPECT_THAT(refusalOf(run(renderWith({"Song"}))),
                AllOf(HasSubstr("Music.wwu:3"), HasSubstr("; ")));
}

TEST_F(BadInput, AnLfsPointerIsNamedWithItsCure) {
    const std::string pointer =
        "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n";
    folder.write("Originals/SFX/loop.wav", pointer);
    const auto inAudio = run({"render", ".", "Song", "-t", "2s"});
    EXPECT_EQ(inAudio.status, 1);
    EXPECT_THAT(inAudio.errors,
                AllOf(HasSubstr("loop.wav"), HasSubstr("Loop\\Band"), HasSubstr("git lfs pull")));
    folder.write("Containers/Music.wwu", pointer);
    EXPECT_THAT(refusalOf(run(renderWith({"Song"}))),
                AllOf(HasSubstr("Music.wwu"), HasSubstr("git lfs pull")));
}

TEST_F(BadInput, AMissingWavPlaysAsSilenceAndCountsOnlyIfItWouldHavePlayed) {
    std::filesystem::remove(folder / "Originals/SFX/loop.wav");
    const auto result = run({"render", ".", "Song", "-t", "2s"});
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors,
                AllOf(HasSubstr("loop.wav"), HasSubstr("Loop\\Band"), HasSubstr("restore")));
    Audio expected = introAudio;
    expected.samples.resize(2 * 96'000);
    EXPECT_EQ(largestDifference(audioOf("Song.wav"), expected), 0);
    EXPECT_EQ(run({"render", ".", "Song", "-t", "0.75s"}).status, 0);

    addAudio("loop.wav", loopAudio);
    std::filesystem::remove(folder / "Originals/SFX/intro.wav");
    EXPECT_EQ(run({"render", ".", "Song", "--from", "1.4s", "-t", "1s"}).status, 1);
    EXPECT_EQ(run({"render", ".", "Song", "--from", "1.5s", "-t", "1s"}).status, 0);
}

TEST_F(BadInput, EachSlipIsToldWithItsCure) {
    const std::vector<std::pair<Words, std::string>> slips{
        {{"Sonng"}, "P.wproj: there is no \"Sonng\"; did you mean \"Song\"?"},
        {{"Song", "--set", "Plaec=Cave"}, "did you mean \"Place\"?"},
        {{"Song", "--set", "Place=Sea"}, "Cave, Wood"},
        {{"Song", "--set", "Place"}, "write NAME=VALUE"},
        {{"Song", "--at", "Hit", "5s"}, "90s, 2m or 1:30"},
        {{"Song", "--at", "5s"}, "--at TIME NAME[=VALUE]"},
        {{"Song", "--cycle", "Place=Cave,Wood"}, "--every"},
        {{"Song", "--every", "5s"}, "--cycle"},
        {{"Song", "--cycle", "Place=Cave", "--cycle", "place=Wood", "--every", "5s"}, "two cycles"},
        {{"Song", "--pick", "Song=Lop"}, "did you mean \"Loop\"?"},
        {{"Song", "-t", "0"}, "longer length"},
        {{"Song", "-t", "-3"}, "90s, 2m or 1:30"},
        {{"Song", "-t", "3", "--loops", "2"}, "either -t or --loops"},
        {{"Song", "--lenght", "3"}, "did you mean --length?"},
        {{"Song", "--format", "s32"}, "s16, s24, f32"},
        {{"Song", "--rate", "48k"}, "whole number"},
        {{"Song", "--loop=no"}, "takes no value"},
        {{"Song", "--platform", "Switch"}, "Windows"},
        {{"Song", "--script", "absent.toml"}, "absent.toml"},
        {{"Song", "Loop"}, "name a folder"},
        {{"Song", "-o", "--json"}, "--output lacks a value"},
        {{"Song", "-o", "-"}, "standard output"},
        {{"Song", "\u2013t", "3"}, "not a hyphen"},
        {{"Song", "--set", "Place", "=", "Cave"}, "no space around"},
        {{"Song", "--pick", "Song=Intro,", "Loop"}, "empty item"},
        {{"Song/Lop"}, "did you mean \"Loop\"?"},
        {{"--open", "audacity"}, "--open=APP"},
        {{"Song", "--rate", "3000", "--loudness"}, "below 8000 Hz"},
    };
    for (const auto& [words, cure] : slips) {
        EXPECT_THAT(refusalOf(run(renderWith(words))), HasSubstr(cure));
    }
    EXPECT_THAT(refusalOf(run({"render", "P.wproj", "Song", "--type", "rpp", "--stems"})),
                HasSubstr("a track for each stem"));
    EXPECT_THAT(refusalOf(run({"rendr"})), HasSubstr("did you mean \"render\"?"));
    EXPECT_THAT(refusalOf(run({"render"})), HasSubstr("SOURCE is missing"));
    EXPECT_THAT(refusalOf(run({"list", "absent"})), HasSubstr("absent: does not exist"));
    EXPECT_THAT(refusalOf(run({"list", "Containers"})), HasSubstr("no Wwise project"));
    EXPECT_THAT(refusalOf(run({"list", "Containers/Music.wwu"})), HasSubstr(".wproj"));
    EXPECT_THAT(refusalOf(run({})), HasSubstr("Usage"));
    EXPECT_THAT(refusalOf(run({"-v"})), HasSubstr("--version"));
    EXPECT_THAT(refusalOf(run({"P.wproj"})), HasSubstr("put one before it"));
    folder.write("scenes/rain.toml", "[layers.a]");
    folder.write("scenes/wind.toml", "[layers.a]");
    EXPECT_THAT(refusalOf(run({"list", "scenes"})), HasSubstr("rain.toml"));
    folder.write("none.toml", "job = []");
    EXPECT_THAT(refusalOf(run({"render", ".", "--batch", "none.toml"})), HasSubstr("is empty"));
}

TEST_F(BadInput, WhatHasNoEffectIsTold) {
    unit("Events/E.wwu", eventOf("Halt", 2, "Song"));
    const std::vector<std::pair<Words, std::string>> cases{
        {{"Intro", "--type", "FLAC"}, "--type is not used"},
        {{"Intro", "--media", "Originals"}, "streams of SoundBanks"},
        {{"Intro", "-t", "0.1", "--normalize", "-14"}, "its level is unchanged"},
        {{"Intro", "--from", "1m"}, "start earlier (--from)"},
        {{"Halt"}, "--at TIME Halt"},
    };
    for (const auto& [words, told] : cases) {
        const auto result = run(renderWith(words));
        EXPECT_EQ(result.status, 0) << result.errors;
        EXPECT_THAT(result.errors, HasSubstr(told));
    }
}

} // namespace
} // namespace segue::test

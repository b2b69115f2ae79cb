#include "app/outputs/file_namer.hpp"
#include "app/rendering/batch.hpp"
#include "app/script/command_line.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "base/random.hpp"
#include "support/folders.hpp"

#include <gmock/gmock.h>

namespace segue::test {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::filesystem::path storedFile(std::string_view name) {
    return sourceFolder() / "tests/app" / name;
}

Script storedScript() {
    return {.set = {{"Gameplay", "Explore"}, {"Health", "80.5"}},
            .at = {{{10'000}, {"Health", "20"}, {5000}},
                   {{20'000}, {"Gameplay", "Combat"}},
                   {{20'000}, {"Find_Treasure"}},
                   {{20'000}, {"trigger:Hit"}}},
            .cycles = {{"Weather", {"Rain", "Sun"}, {15'000}}},
            .picks = {{"Explore", {"Explore-B", "#1"}}, {"Drums", {"2"}}},
            .seed = 7,
            .from = {2000},
            .length = {{90'000}},
            .fadeOut = {250}};
}

std::string scriptRefusal(std::string_view text) {
    try {
        parseScript(text, "s.toml");
    } catch (const Error& error) {
        return error.what();
    }
    return "accepted";
}

TEST(ScriptFile, Version1StillReads) {
    EXPECT_EQ(readScript(storedFile("script-1.toml")), storedScript());
}

TEST(ScriptFile, ABomAndCrLfChangeNothing) {
    std::string saved = "\xEF\xBB\xBF";
    for (const char c : readFile(storedFile("script-1.toml"))) {
        saved += c == '\n' ? " \r\n" : std::string(1, c);
    }
    EXPECT_EQ(parseScript(saved, "s.toml"), storedScript());
}

TEST(ScriptFile, WhatIsWrittenReadsBack) {
    Script script = storedScript();
    script.set.push_back({"天気 \"x\"\\", "é\t#"});
    EXPECT_EQ(parseScript(formatScript(script), "s.toml"), script);
}

TEST(ScriptFile, MistakesAreToldWithTheirLineAndCure) {
    EXPECT_THAT(scriptRefusal("\nlenght = 3"), AllOf(HasSubstr("s.toml:2"), HasSubstr("length")));
    EXPECT_THAT(scriptRefusal("type = 'ogg'\n[[job]]"), HasSubstr("as a job file"));
    EXPECT_THAT(scriptRefusal("[layers.rain]"), HasSubstr("scene"));
    EXPECT_THAT(scriptRefusal("version = 2"), HasSubstr("version"));
    EXPECT_THAT(scriptRefusal("[[at]]\ntime = 1"), HasSubstr("nothing to do"));
    EXPECT_THAT(scriptRefusal("[[at]]\ntime = nan\npost = 'a'"), HasSubstr("s.toml:2"));
    EXPECT_THAT(scriptRefusal("length = 1e300"), HasSubstr("s.toml:1"));
    EXPECT_THAT(scriptRefusal("length = 3\nloops = 2"), HasSubstr("keep one"));
    EXPECT_THAT(scriptRefusal("[[cycle]]\nname='a'\nvalues=[]\nevery=1"), HasSubstr("empty"));
}

TEST(ScriptTime, EveryFrameSurvivesBeingText) {
    RandomStream random(1, 0);
    for (const int hertz : {300, 44100, 48000, 96000, 384000}) {
        for (int i = 0; i < 2000; ++i) {
            const auto frame = static_cast<std::int64_t>(random.unit() * 36'000 * hertz);
            const auto text = formatExactTime(shortestTime({frame}, {hertz}));
            ASSERT_EQ(toFrames(parseTime(text).value(), {hertz}).count, frame) << text;
        }
    }
    EXPECT_EQ(formatExactTime(shortestTime({720'000}, {48000})), "15s");
    EXPECT_EQ(formatExactTime(shortestTime({83'478}, {48000})), "1.73913s");
}

TEST(JobFile, Version1StillReads) {
    const Batch batch = readJobFile(storedFile("jobs-1.toml"));
    EXPECT_EQ(batch.folder, storedFile("renders"));
    ASSERT_EQ(batch.jobs.size(), 3U);
    const Job& story = batch.jobs[0];
    EXPECT_EQ(story.script,
              (Script{.set = {{"Gameplay", "Story"}}, .loops = 2, .fadeOut = {8000}}));
    EXPECT_EQ(story.planOptions.rate.hertz, 44100);
    EXPECT_EQ(story.renderOptions.extension, ".flac");
    EXPECT_EQ(story.renderOptions.format, SampleFormat::s16);
    EXPECT_EQ(story.renderOptions.normalizeTo, Decibels{-16});
    EXPECT_THAT(story.renderOptions.sidecars, ElementsAre(Sidecar::audacity, Sidecar::reaper));
    Script reseeded = storedScript();
    reseeded.seed = 8;
    EXPECT_EQ(batch.jobs[1].script, reseeded);
    EXPECT_EQ(batch.jobs[1].renderOptions.output, storedFile("renders/video/fight.wav"));
    EXPECT_TRUE(batch.jobs[1].renderOptions.measureLoudness);
    EXPECT_TRUE(batch.jobs[2].planOptions.loop);
    EXPECT_EQ(batch.jobs[2].renderOptions.stems, Stems::byBus);
}

TEST(JobFile, AMistakeInOneJobIsThatJobsAlone) {
    const Batch batch =
        parseJobFile("[[job]]\ntarget='A'\nlop=true\n[[job]]\ntarget='B'", "j.toml");
    ASSERT_TRUE(batch.jobs.at(0).problem);
    EXPECT_EQ(batch.jobs[0].problem->line, 3);
    EXPECT_FALSE(batch.jobs.at(1).problem);
}

TEST(CommandLine, AScriptBecomesItsFlags) {
    EXPECT_EQ(joinArguments(scriptArguments(storedScript()), Shell::posix),
              "--set Gameplay=Explore --set Health=80.5 --ramp 10s 5s Health=20 "
              "--at 20s Gameplay=Combat --at 20s Find_Treasure --at 20s trigger:Hit "
              "--cycle Weather=Rain,Sun --every 15s --pick 'Explore=Explore-B,#1' --pick Drums=2 "
              "--seed 7 --from 2s -t 90s --fade-out 0.25s");
}

TEST(CommandLine, AChangeThatFollowsARampAtItsOwnTimeStaysAfterIt) {
    const Script script{.at = {{{1000}, {"Heat", "9"}, {2000}}, {{1000}, {"Heat", "3"}}}};
    EXPECT_EQ(joinArguments(scriptArguments(script), Shell::posix),
              "--ramp 1s 2s Heat=9 --ramp 1s 0s Heat=3");
}

#ifndef _WIN32
TEST(CommandLine, AShellGetsBackEachArgumentAsItWas) {
    const std::vector<std::string> words{"printf",  "[%s]", "it's", "$HOME `pwd`", "a;b|c&",
                                         "\\x\"y*", "",     "~",    "戦闘\né"};
    const auto result = runProcess({{"sh", "-c", joinArguments(words, Shell::posix)}});
    EXPECT_EQ(result.output, "[it's][$HOME `pwd`][a;b|c&][\\x\"y*][][~][戦闘\né]");
}
#endif

TEST(CommandLine, CommandPromptExpandsNothing) {
    const std::vector<std::string> words{R"(C:\Game\a.wproj)", R"(My Music\)", "%PATH% & x",
                                         R"(say "hi")"};
    EXPECT_EQ(joinArguments(words, Shell::windows),
              R"(C:\Game\a.wproj "My Music\\" ""^%"PATH"^%" & x" "say ""hi""")");
}

TEST(FileNames, AreSafeAndDistinct) {
    const ScratchFolder folder;
    const Source source(Score{}, SourceKind::project);
    FileNamer namer(source, folder.path());
    std::vector<Diagnostic> said;
    const auto name = [&](std::string_view object) {
        return toUtf8(namer.name(object, ".wav", said).lexically_relative(folder.path()));
    };
    EXPECT_EQ(name("Été"), "Été.wav");
    EXPECT_EQ(name("éTÉ"), "éTÉ (2).wav");
    EXPECT_EQ(name("../../up"), "_._.._up.wav");
    EXPECT_EQ(name("C:\\a|b?\n"), "C__a_b_.wav");
    EXPECT_EQ(name("nul"), "_nul.wav");
    EXPECT_EQ(name("COM1.x"), "_COM1.x.wav");
    EXPECT_EQ(name(""), "_.wav");
    EXPECT_EQ(toUtf8(namer.name("..", "", said).lexically_relative(folder.path())), "__");
    std::string kanji;
    for (int i = 0; i < 100; ++i) {
        kanji += "戦";
    }
    EXPECT_EQ(name(kanji), kanji.substr(0, 198) + ".wav");
}

TEST(Sidecars, KeepEachNameInItsField) {
    const OutputSpec spec{.length = {96'000},
                          .labels = {{{0}, "Entry: A,\"B\""}, {{72'001}, "Cue: x\ty\nz"}},
                          .loop = {{{24'000}, {96'000}}}};
    EXPECT_EQ(formatSidecar(Sidecar::audacity, spec), "0.000000\t0.000000\tEntry: A,\"B\"\n"
                                                      "1.500021\t1.500021\tCue: x y z\n"
                                                      "0.500000\t2.000000\tLoop\n");
    EXPECT_EQ(formatSidecar(Sidecar::reaper, spec), "#,Name,Start,End,Length\n"
                                                    "M1,\"Entry: A,\"\"B\"\"\",0:00.000,,\n"
                                                    "M2,Cue: x y z,0:01.500,,\n"
                                                    "R1,Loop,0:00.500,0:02.000,0:01.500\n");
}

} // namespace
} // namespace segue::test

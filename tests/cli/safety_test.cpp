#include "refusal.hpp"

#include <fmt/format.h>

#include <thread>

namespace segue::test {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;

class NothingLost : public RefusalTest {
protected:
    /// Each way to write a file of the user's choice, which goes last. All of them read `loop`.
    std::vector<Words> writers() const {
        return {{"render", ".", "Intro", "-o"},
                {"render", ".", "Intro", "-o", "other.wav", "--save-script"},
                {"plan", ".", "Intro", "--save-script"},
                {"play", ".", "Intro", "--save-script"},
                {"check", ".", "--reel"},
                {"check", ".", "--report"},
                {"check", ".", "--junit"},
                {"diff", "Originals/SFX/intro.wav", loop, "-o"}};
    }

    void expectEachWriterRefuses(const std::string& output) const {
        const auto before = readFile(folder / loop);
        for (Words words : writers()) {
            words.push_back(output);
            EXPECT_THAT(refusalOf(run(words)),
                        ::testing::ContainsRegex("one of the source's own files|is no name for"))
                << fmt::to_string(fmt::join(words, " "));
            ASSERT_TRUE(readFile(folder / loop) == before);
        }
    }

    /// Has each kind of output written once, and then again by way of `hinder`: a line of shell
    /// that runs "$@". That must fail with `cure`, and leave every file as it was.
    void expectEachOutputSurvives(const std::string& hinder, const std::string& cure) const {
        const auto contents = [&] {
            std::map<std::string, std::string> files;
            for (const char* inside : {"kept", "config"}) {
                for (const std::string& name : filesIn(inside)) {
                    files[name] = readFile(folder / inside / name);
                }
            }
            return files;
        };
        const std::vector<Words> commands{
            {"render", ".", "Intro", "--markers", "-o", "kept/a.wav"},
            {"render", ".", "Song", "-t", "2", "--stems", "-o", "kept"},
            {"plan", ".", "Intro", "--save-script", "kept/script.toml"},
            {"check", ".", "--reel", "kept/reel.wav"},
            {"check", ".", "--report", "kept/report.html"},
            {"check", ".", "--junit", "kept/junit.xml"},
            {"check", ".", "--baseline", "kept/baseline.json", "--update-baseline"},
            {"diff", "Originals/SFX/intro.wav", loop, "-o", "kept/difference.wav"}};
        for (const Words& words : commands) {
            ASSERT_LT(run(words).status, 2);
        }
        const auto before = contents();
        ASSERT_EQ(before.size(), 11U);
        for (const Words& words : commands) {
            const auto result = runInShell(hinder, words);
            EXPECT_EQ(result.status, 2) << words.back();
            EXPECT_THAT(result.errors, HasSubstr(cure));
            EXPECT_TRUE(contents() == before) << words.back();
        }
    }

    /// Starts a render that would take minutes, and returns once it is writing.
    std::unique_ptr<Process> startLongRender() const {
        auto process = std::make_unique<Process>(
            requestFor({"render", ".", "Song", "-t", "10h", "--jobs", "1", "-o", "out/a.ogg"}));
        for (int wait = 0; wait < 12'000 && filesIn("out").size() < 2; ++wait) {
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
        return process;
    }

    const std::string loop = "Originals/SFX/loop.wav";
};

TEST_F(NothingLost, AnOutputThatIsASourceIsRefusedInAnySpelling) {
    for (const std::string& output : {"out/../" + loop, "new/../" + loop, toUtf8(folder / loop)}) {
        expectEachWriterRefuses(output);
    }
    EXPECT_THAT(refusalOf(run({"plan", ".", "Song", "--save-script", "P.wproj"})),
                HasSubstr("one of the source's own files"));
    EXPECT_THAT(run({"render", loop, "-o", "Originals/SFX"}).errors, HasSubstr("loop (2).wav"));
    EXPECT_THAT(run({"render", loop, "--stems", "-o", "Originals/SFX"}).errors,
                HasSubstr("loop (2).wav"));
    EXPECT_EQ(largestDifference(render({"Loop"}), loopAudio), 0);
}

TEST_F(NothingLost, TwoOptionsCannotShareAFileUnlessAScriptIsSavedAgain) {
    const auto jobs = folder.write("jobs.toml", "[[job]]\ntarget = 'Intro'");
    for (const Words& words :
         {renderWith({"Song", "--save-script", "./out/a.wav"}),
          Words{"render", ".", "--batch", "jobs.toml", "--save-script", "jobs.toml"},
          Words{"check", ".", "--junit", "b", "--baseline", "b", "--update-baseline"}}) {
        EXPECT_THAT(refusalOf(run(words)), HasSubstr("is named by both"));
    }
    EXPECT_THAT(readFile(jobs), HasSubstr("[[job]]"));
    const auto script = folder.write("s.toml", "length = 3");
    run({"plan", ".", "Song", "--script", "s.toml", "--seed", "4", "--save-script", "s.toml"});
    EXPECT_THAT(readFile(script), AllOf(HasSubstr("3s"), HasSubstr("seed = 4")));
}

TEST_F(NothingLost, AFolderThatCannotBeMadeIsTold) {
    EXPECT_THAT(refusalOf(run({"render", ".", "Intro", "-o", "out/a.wav/b.wav"})),
                AllOf(HasSubstr("b.wav"), HasSubstr("may write to")));
}

#ifndef _WIN32
TEST_F(NothingLost, AnOutputThatIsASourceIsRefusedThroughAnyLink) {
    fs::create_directory_symlink("Originals/SFX", folder / "alias");
    expectEachWriterRefuses("alias/loop.wav");
    fs::create_symlink(loop, folder / "soft.wav");
    expectEachWriterRefuses("soft.wav");
    fs::create_hard_link(folder / loop, folder / "hard.wav");
    expectEachWriterRefuses("hard.wav");
    fs::remove(folder / loop);
    fs::create_symlink(folder / "hard.wav", folder / loop);
    expectEachWriterRefuses("hard.wav");
}

TEST_F(NothingLost, AFullDiskLeavesTheEarlierOutputWhole) {
    for (const std::string type : {"wav", "flac", "ogg", "opus", "mp3"}) {
        const auto output = "out/a." + type;
        EXPECT_THAT(
            refusalOf(runLimited({"-f 40"}, {"render", ".", "Song", "--markers", "-o", output})),
            AllOf(HasSubstr(output), HasSubstr("free some disk space")));
    }
}

TEST_F(NothingLost, AFullDiskLeavesEveryKindOfOutputWhole) {
    // The messages go through a pipe, which the limit does not touch. The shell ignores the
    // limit's signal, as ThreadSanitizer writes a file before main() can.
    const std::string hinder = R"sh(said=$(trap '' XFSZ; ulimit -f 0; "$@" 2>&1); status=$?
                                    echo "$said" >&2; exit $status)sh";
    expectEachOutputSurvives(hinder, "free some disk space");
}

TEST_F(NothingLost, AReadOnlyFolderLeavesEveryKindOfOutputWhole) {
    // Root may write anywhere, unless it gives up that right.
    const std::string hinder =
        R"sh([ $(id -u) = 0 ] && set -- setpriv --bounding-set=-dac_override "$@"
             chmod a-w kept; "$@"; status=$?; chmod u+w kept; exit $status)sh";
    fs::create_directory(folder / "kept");
    if (runInShell(hinder, {"--version"}).status != 0) {
        GTEST_SKIP() << "this user may write to any folder";
    }
    expectEachOutputSurvives(hinder, "may write to");
}

TEST_F(NothingLost, AFullDiskLeavesTheSettingsWhole) {
    const std::string before = "recent = ['" + std::string(9000, 'a') + "']";
    const auto settings = folder.write("config/settings.toml", before);
    const auto result = runLimited({"-f 8"}, renderWith({"Intro", "-t", "1ms", "--open=true"}));
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.errors, AllOf(HasSubstr("settings.toml"), HasSubstr("disk space")));
    EXPECT_EQ(readFile(settings), before);
    EXPECT_EQ(filesIn("config").size(), 1U);
}

TEST_F(NothingLost, CtrlCLeavesNoPartialFile) {
    const auto process = startLongRender();
    process->interrupt();
    EXPECT_THAT(refusalOf(process->wait()), HasSubstr("cancelled"));
}

TEST_F(NothingLost, AKillLeavesTheEarlierOutputWhole) {
    std::filesystem::rename(folder / "out/a.wav", folder / "out/a.ogg");
    startLongRender().reset();
    EXPECT_EQ(readFile(folder / "out/a.ogg"), "RF64....WAVE");
}

TEST_F(NothingLost, ASourceThatIsRewrittenMeanwhileDoesNotCrashIt) {
    const auto process = startLongRender();
    for (const std::string& bytes :
         {std::string(), std::string(70'000, '\xFF'), encode(exactNoise(9, 100), Codec::wav16)}) {
        folder.write("Originals/SFX/loop.wav", bytes);
        std::this_thread::sleep_for(std::chrono::milliseconds(60));
    }
    process->interrupt();
    EXPECT_THAT(refusalOf(process->wait()), HasSubstr("cancelled"));
}
#endif

} // namespace
} // namespace segue::test

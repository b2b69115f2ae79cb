#include "program.hpp"

#include <gmock/gmock.h>

// Which files an output may replace.

namespace segue::test {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class OwnFiles : public ProgramTest {
protected:
    void SetUp() override { writeSong(); }
    std::string textOf(const std::string& file) const { return readFile(folder / file); }

    const std::string master = encode(exactNoise(7, 4800), Codec::wav16);
};

TEST_F(OwnFiles, AChosenNameNeverReplacesTheUsersFileButDoesReplaceOurOwn) {
    folder.write("out/Intro.wav", master);
    for (int time = 0; time < 2; ++time) {
        EXPECT_THAT(run({"render", "P.wproj", "Intro", "-o", "out"}).errors,
                    HasSubstr("Intro (2).wav"));
        EXPECT_THAT(filesIn("out"), ElementsAre("Intro (2).wav", "Intro.wav"));
    }
    EXPECT_TRUE(textOf("out/Intro.wav") == master);
}

TEST_F(OwnFiles, ARenderThatTheUserHasSinceEditedIsTheirs) {
    run({"render", "P.wproj", "Intro", "-o", "out"});
    folder.write("out/Intro.wav", master);
    run({"render", "P.wproj", "Intro", "-o", "out"});
    EXPECT_TRUE(textOf("out/Intro.wav") == master);
}

TEST_F(OwnFiles, TheMasterBesideAnMp3IsKept) {
    folder.write("rain.wav", master);
    folder.write("rain.mp3", encode(loopingNoise(48'000), Codec::mp3));
    EXPECT_EQ(run({"render", "rain.mp3", "-t", "1"}).status, 0);
    EXPECT_TRUE(textOf("rain.wav") == master);
}

TEST_F(OwnFiles, StemsAndSidecarsKeepTheUsersFilesToo) {
    folder.write("out/Horn.wav", master);
    folder.write("out/a.labels.txt", "notes for the mix");
    EXPECT_EQ(run({"render", "P.wproj", "Intro", "--stems", "-o", "out"}).status, 0);
    EXPECT_EQ(run({"render", "P.wproj", "Intro", "--markers", "-o", "out/a.wav"}).status, 0);
    EXPECT_TRUE(textOf("out/Horn.wav") == master);
    EXPECT_EQ(textOf("out/a.labels.txt"), "notes for the mix");
    EXPECT_THAT(filesIn("out"), ::testing::Contains("Horn (2).wav"));
    EXPECT_THAT(filesIn("out"), ::testing::Contains("a.wav.labels.txt"));
}

TEST_F(OwnFiles, OurSidecarDoesNotGoStaleBesideANewRender) {
    run({"render", "P.wproj", "Intro", "--markers", "-o", "out/a.wav"});
    ASSERT_THAT(textOf("out/a.labels.txt"), HasSubstr("Intro"));
    run({"render", "P.wproj", "Loop", "-o", "out/a.wav"});
    EXPECT_TRUE(!fs::exists(folder / "out/a.labels.txt") ||
                textOf("out/a.labels.txt").find("Intro") == std::string::npos);
}

TEST_F(OwnFiles, AGivenNameIsRefusedForAFileOfAnotherKind) {
    const std::string scene = "[layers.rain]\nfile = 'a.wav'\n";
    folder.write("a.wav", master);
    folder.write("audio.html", master);
    folder.write("scene.toml", scene);
    folder.write("notes.wav", "no audio");
    for (const Words& words :
         {Words{"check", "P.wproj", "--report", "a.wav"},
          Words{"check", "P.wproj", "--report", "audio.html"},
          Words{"check", "P.wproj", "--junit", "a.wav"},
          Words{"check", "P.wproj", "--update-baseline", "--baseline", "a.wav"},
          Words{"plan", "P.wproj", "Intro", "--save-script", "scene.toml"},
          Words{"render", "P.wproj", "Intro", "-o", "notes.wav"}}) {
        const std::string before = textOf(words.back());
        EXPECT_EQ(run(words).status, 2) << words.back();
        EXPECT_TRUE(textOf(words.back()) == before) << words.back();
    }
}

TEST_F(OwnFiles, AReadOnlyFileIsNeverReplaced) {
    fs::permissions(folder.write("a.wav", master), fs::perms::owner_read);
    const ProcessResult result = run({"render", "P.wproj", "Intro", "-o", "a.wav"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr("read-only"));
    EXPECT_TRUE(textOf("a.wav") == master);
}

#ifndef _WIN32
TEST_F(OwnFiles, AnOutputGoesThroughASymbolicLink) {
    fs::create_symlink(folder.write("elsewhere/a.wav", master), folder / "link.wav");
    render({"Intro"}, "link.wav");
    EXPECT_TRUE(fs::is_symlink(folder / "link.wav"));
    EXPECT_EQ(largestDifference(audioOf("elsewhere/a.wav"), introAudio), 0);
}
#endif

TEST_F(OwnFiles, EveryLabelComesBeforeAnyRegion) {
    render({"Song", "-t", "6"});
    const std::string wav = textOf("out.wav");
    ASSERT_NE(wav.find("ltxt"), std::string::npos);
    EXPECT_LT(wav.rfind("labl"), wav.find("ltxt"));
}

} // namespace
} // namespace segue::test

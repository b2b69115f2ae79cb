#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "media/cue_markers.hpp"
#include "sounds.hpp"
#include "support/folders.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

// Runs `segue check` as a user or a build server does.
namespace segue::test {
namespace {

using testing::HasSubstr;

class CheckCommand : public testing::Test {
protected:
    CheckCommand() {
        folder.write("loops/good.wav", encode(chord(4), Codec::wav16));
        folder.write("loops/bad.wav", encode(chord(4, 0.3, 220.125), Codec::wav16));
    }

    ProcessResult segue(std::vector<std::string> words) const {
        words.insert(words.begin(), toUtf8(buildFolder() / "segue"));
        return runProcess({.arguments = words,
                           .folder = folder.path(),
                           .environment = {{"SEGUE_CACHE_DIR", toUtf8(folder / "cache")}}});
    }

    ScratchFolder folder;
};

TEST_F(CheckCommand, TheExitStatusFollowsTheWorstFinding) {
    EXPECT_EQ(segue({"check", "loops/good.wav", "--fail-on", "note"}).status, 0);
    const ProcessResult bad = segue({"check", "loops"});
    EXPECT_EQ(bad.status, 1);
    EXPECT_THAT(bad.output, HasSubstr("error: click:"));
    EXPECT_THAT(bad.output, HasSubstr("Judged 2 of 2 seams in 2 sources"));
    EXPECT_EQ(segue({"check", "loops", "--fail-on", "never"}).status, 0);
}

TEST_F(CheckCommand, ASourceThatFailsDoesNotStopTheRest) {
    const ProcessResult result =
        segue({"check", "--json", "absent.wav", "loops/good.wav", "--junit", "seams.xml"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr("absent.wav"));
    const auto json = nlohmann::json::parse(result.output);
    EXPECT_EQ(json["seams"].at(0)["source"], "loops/good.wav");
    EXPECT_EQ(json["failures"].size(), 1U);
    EXPECT_THAT(readFile(folder / "seams.xml"), HasSubstr("errors=\"1\""));
}

TEST_F(CheckCommand, ABaselineIsWrittenOnRequestAndThenLetsItsFindingsPass) {
    EXPECT_THAT(segue({"check", "loops", "--baseline", "known.json"}).errors,
                HasSubstr("--update-baseline"));
    EXPECT_EQ(segue({"check", "loops", "--baseline", "known.json", "--update-baseline"}).status, 0);
    EXPECT_EQ(segue({"check", "loops", "--baseline", "known.json"}).status, 0);
    folder.write("loops/worse.wav", readFile(folder / "loops/bad.wav"));
    EXPECT_EQ(segue({"check", "loops", "--baseline", "known.json"}).status, 1);
}

TEST_F(CheckCommand, BadOptionsAndOutputsOverSourcesAreRefused) {
    EXPECT_THAT(segue({"check", "loops", "--shard", "0/2"}).errors, HasSubstr("from 1/4 to 4/4"));
    EXPECT_THAT(segue({"check", "loops", "--seam", "abc"}).errors, HasSubstr("no seam has the id"));
    const std::string before = readFile(folder / "loops/good.wav");
    EXPECT_EQ(segue({"check", "loops", "--reel", "loops/good.wav"}).status, 2);
    EXPECT_EQ(readFile(folder / "loops/good.wav"), before);
}

TEST_F(CheckCommand, AFindingsCommandRendersItsSeam) {
    const auto json = nlohmann::json::parse(segue({"check", "--json", "loops/bad.wav"}).output);
    const std::string command = json["ranked"].at(0)["command"];
    const std::vector<std::string_view> words = split(command, ' ');
    ASSERT_EQ(segue({words.begin() + 1, words.end()}).status, 0) << command;
    EXPECT_EQ(readCueMarkers(folder / words.back()).at(0).at, FramePos{3 * soundHertz});
    EXPECT_THAT(segue({"check", std::string(words.back())}).output, HasSubstr("error: click:"));
}

} // namespace
} // namespace segue::test

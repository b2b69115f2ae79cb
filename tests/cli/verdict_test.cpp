#include "program.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

// `segue check` passes only what it has judged, and a baseline only what it has accepted.

namespace segue::test {
namespace {

namespace fs = std::filesystem;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

class Verdicts : public ProgramTest {
protected:
    /// Four seconds, of which the last `milliseconds` are silent.
    static Audio holed(int milliseconds) {
        Audio audio = loopingNoise(32'000, 8000, 1);
        std::fill(audio.samples.end() - 8 * milliseconds, audio.samples.end(), 0.0F);
        return audio;
    }

    static std::string loopOf(const std::string& name, const std::string& tracks,
                              double exit = 4000) {
        return playlistOf(name, groupOf(name, "LoopCount=0", itemOf(name + " A")),
                          segmentOf(name + " A", {0, exit}, tracks));
    }

    void writeLoop(const Audio& audio) {
        addAudio("a.wav", audio);
        setMusic(loopOf("Loop", clipTrack("Band", "a.wav", 0, 4000)));
    }

    void writeScene(const std::string& name, const Audio& audio) const {
        folder.write(name + ".wav", encode(audio, Codec::wav16));
        folder.write(name + ".toml", fmt::format("[layers.music]\nfile = '{}.wav'\nloop = true\n",
                                                 toUtf8(toPath(name).filename())));
    }

    nlohmann::json check(Words words) const {
        words.insert(words.begin(), {"check", "--json"});
        return nlohmann::json::parse(run(words).output);
    }

    int statusOf(Words words) const {
        words.insert(words.begin(), "check");
        return run(words).status;
    }

    /// In the findings, in the JUnit file and in the exit status.
    void expectFailure(const std::string& kind, Words words) const {
        words.insert(words.end(), {"--junit", "seams.xml"});
        const nlohmann::json result = check(words);
        Words kinds;
        for (const auto& finding : result["ranked"]) {
            kinds.push_back(finding["severity"] == "error" ? finding["kind"] : "");
        }
        EXPECT_THAT(kinds, Contains(kind));
        EXPECT_THAT(readFile(folder / "seams.xml"), HasSubstr("<failure"));
        EXPECT_EQ(statusOf(words), 1);
    }
};

TEST_F(Verdicts, NothingJudgedIsNoPass) {
    writeLoop(holed(0));
    unit("Containers/Shots.wwu", object("Sound", "Shot", children(audioFile("a.wav"))));
    ASSERT_EQ(statusOf({"P.wproj"}), 0);
    expectFailure("nothing-judged", {"P.wproj", "--only", "Shot"});
    writeLoop(holed(4000));
    expectFailure("nothing-judged", {"P.wproj"});
    folder.write("Originals/SFX/a.wav", encode(holed(0), Codec::wav16).substr(0, 44));
    expectFailure("empty-media", {"P.wproj"});
    fs::remove(folder / "Containers/Music.wwu");
    expectFailure("nothing-judged", {"P.wproj"});
    run({"check", "P.wproj", "--baseline", "known.json", "--update-baseline"});
    EXPECT_EQ(statusOf({"P.wproj", "--baseline", "known.json"}), 1);
}

TEST_F(Verdicts, AMissingWorkUnitFailsBesideMusicThatIsClean) {
    writeLoop(holed(0));
    const std::string gone =
        R"(<ObjectRef Name="Boss" ID="{00000001-0000-4000-8000-000000000000}" WorkUnitID="{00000002-0000-4000-8000-000000000000}"/>)";
    unit("Events/E.wwu",
         object("Event", "Go",
                children(object("Action", "go",
                                wrap("ReferenceList",
                                     R"(<Reference Name="Target">)" + gone + "</Reference>")))));
    expectFailure("missing-work-unit", {"P.wproj"});
}

TEST_F(Verdicts, ARunThatFailsLeavesNoPassingJunitFile) {
    writeLoop(holed(0));
    for (const Words& failing :
         {Words{"P.wproj", "--only", "Nobody"}, Words{"P.wproj", "--shard", "9/2"}}) {
        ASSERT_EQ(statusOf({"P.wproj", "--junit", "seams.xml"}), 0);
        Words words = failing;
        words.insert(words.end(), {"--junit", "seams.xml"});
        EXPECT_EQ(statusOf(words), 2);
        EXPECT_THAT(readFile(folder / "seams.xml"), HasSubstr("<error"));
    }
}

TEST_F(Verdicts, AFolderMeansAllThatIsBelowIt) {
    writeScene("pack/scenes/cave", holed(0));
    folder.write("pack/loops/deep/rain.wav", encode(holed(100), Codec::wav16));
    EXPECT_EQ(check({"pack"})["coverage"].size(), 2U);
    EXPECT_EQ(statusOf({"pack"}), 1);
}

TEST_F(Verdicts, ARenderBesideAProjectDoesNotHideIt) {
    writeLoop(holed(100));
    fs::create_directories(folder / "game/Wwise");
    for (const char* part : {"P.wproj", "Containers", "Originals"}) {
        fs::rename(folder / part, folder / "game/Wwise" / part);
    }
    ASSERT_EQ(run({"render", "game", "Loop", "-t", "1", "-o", "game/Story.wav"}).status, 0);
    EXPECT_EQ(statusOf({"game"}), 1);
    EXPECT_THAT(run({"list", "game"}).output, HasSubstr("Loop A"));
}

TEST_F(Verdicts, ALayerThatAParameterFadesInIsHeard) {
    Audio bed = holed(0);
    std::ranges::for_each(bed.samples, [](float& sample) { sample *= 0.01F; });
    addAudio("bed.wav", bed);
    addAudio("a.wav", holed(100));
    unit("Game Parameters/Parameters.wwu",
         object("GameParameter", "Speed", props("InitialValue=0")));
    const std::string rtpc =
        wrap("RTPC",
             props("PropertyName=Volume") + refs("ControlInput=Speed") + curve(3, "0,-200; 100,0"));
    setMusic(loopOf("Loop", clipTrack("Bed", "bed.wav", 0, 4000) +
                                clipTrack("Top", "a.wav", 0, 4000,
                                          wrap("ObjectLists", objectList("RTPC", rtpc)))));
    const nlohmann::json worst = check({"P.wproj"})["ranked"].at(0);
    EXPECT_EQ(worst["severity"], "error");
    EXPECT_THAT(check({"P.wproj"})["seams"].back()["variant"].get<std::string>(),
                HasSubstr("Speed=100"));
    EXPECT_EQ(check({"P.wproj", "--set", "Speed=100"})["seams"].size(), 1U);
}

TEST_F(Verdicts, AHoleIsMeasuredWholeThroughAPickup) {
    addAudio("a.wav", holed(0));
    setMusic(playlistOf("List", groupOf("all", "LoopCount=1", itemOf("A") + itemOf("B")),
                        segmentOf("A", {0, 10'000}, clipTrack("One", "a.wav", 0, 4000)) +
                            segmentOf("B", {1000, 4000}, clipTrack("Two", "a.wav", 0, 4000))));
    const nlohmann::json result = check({"P.wproj"});
    std::vector<double> gaps;
    for (const auto& seam : result["seams"]) {
        for (const auto& fault : seam["findings"]) {
            gaps.push_back(fault["kind"] == "gap" ? fault["amount"].get<double>() : 0);
        }
    }
    EXPECT_THAT(gaps, Contains(::testing::DoubleNear(5000, 1)));
}

TEST_F(Verdicts, AnMp3WithNoGaplessTagIsAFinding) {
    const std::string tagged = encode(loopingNoise(96'000), Codec::mp3);
    folder.write("tagged.mp3", tagged);
    folder.write("bare.mp3", withoutLameHeader(tagged));
    EXPECT_THAT(run({"check", "bare.mp3"}).output, HasSubstr("mp3-padding"));
    EXPECT_THAT(run({"check", "tagged.mp3"}).output, Not(HasSubstr("mp3-padding")));
}

TEST_F(Verdicts, TheCacheFollowsTheContentAndNotTheDateOrTheFolder) {
    writeScene("one/s", holed(0));
    const auto date = fs::last_write_time(folder / "one/s.wav");
    ASSERT_EQ(statusOf({"one/s.toml"}), 0);
    fs::remove_all(folder / "one");
    writeScene("one/s", holed(0));
    EXPECT_EQ(check({"one/s.toml"})["coverage"][0]["cached"], 1);
    fs::last_write_time(folder / "one/s.wav", date);
    ASSERT_EQ(statusOf({"one/s.toml"}), 0);
    writeScene("one/s", holed(100));
    fs::last_write_time(folder / "one/s.wav", date);
    EXPECT_EQ(statusOf({"one/s.toml"}), 1);
}

TEST_F(Verdicts, AnAcceptedFaultBelongsToItsSourceAndCountsAgainWhenItGrows) {
    writeScene("forest", holed(100));
    writeScene("cave", holed(100));
    run({"check", "forest.toml", "--baseline", "known.json", "--update-baseline"});
    EXPECT_EQ(statusOf({"forest.toml", "--baseline", "known.json"}), 0);
    EXPECT_EQ(statusOf({"cave.toml", "--baseline", "known.json"}), 1);
    writeScene("forest", holed(110));
    EXPECT_EQ(statusOf({"forest.toml", "--baseline", "known.json"}), 0);
    writeScene("forest", holed(400));
    EXPECT_EQ(statusOf({"forest.toml", "--baseline", "known.json"}), 1);
    writeScene("forest", holed(0));
    EXPECT_THAT(run({"check", "forest.toml", "--baseline", "known.json"}).errors,
                HasSubstr("no longer matches"));
}

TEST_F(Verdicts, AVersion1BaselineStillAcceptsAfterAnUpdate) {
    writeScene("forest", holed(100));
    writeScene("cave", holed(100));
    nlohmann::json old{{"version", 1}, {"accepted", nlohmann::json::array()}};
    const nlohmann::json result = check({"forest.toml"});
    for (const auto& finding : result["ranked"]) {
        old["accepted"].push_back(
            {{"id", finding["id"]}, {"severity", finding["severity"]}, {"why", "meant"}});
    }
    folder.write("known.json", old.dump());
    EXPECT_EQ(statusOf({"forest.toml", "--baseline", "known.json"}), 0);
    run({"check", "cave.wav", "--baseline", "known.json", "--update-baseline"});
    EXPECT_EQ(statusOf({"forest.toml", "--baseline", "known.json"}), 0);
    EXPECT_THAT(readFile(folder / "known.json"), HasSubstr("meant"));
}

TEST_F(Verdicts, UpdatesAtOneTimeLoseNoEntry) {
    std::vector<std::unique_ptr<Process>> updates;
    for (int index = 0; index < 6; ++index) {
        folder.write(fmt::format("loops/{}.wav", index), encode(holed(100), Codec::wav16));
    }
    for (const std::string& name : filesIn("loops")) {
        updates.push_back(std::make_unique<Process>(requestFor(
            {"check", "loops/" + name, "--baseline", "known.json", "--update-baseline"})));
    }
    for (const auto& update : updates) {
        EXPECT_EQ(update->wait().status, 0);
    }
    EXPECT_EQ(statusOf({"loops", "--baseline", "known.json"}), 0);
}

TEST_F(Verdicts, ABaselineInUtf16GetsItsRealCause) {
    writeScene("forest", holed(0));
    folder.write("known.json", std::string("\xFF\xFE{\0}\0", 6));
    EXPECT_THAT(run({"check", "forest.toml", "--baseline", "known.json"}).errors,
                HasSubstr("UTF-8"));
}

TEST_F(Verdicts, ACureIsAListOfEditsWithTheirPlacesInTheProject) {
    const nlohmann::json result = check({example + "-faulty", "--only", "Story"});
    int edits = 0;
    for (const auto& finding : result["ranked"]) {
        EXPECT_EQ(finding["cureVerified"], !finding["edits"].empty());
        for (const auto& edit : finding["edits"]) {
            ++edits;
            EXPECT_NE(edit["old"], edit["new"]);
            EXPECT_THAT(readFile(toPath(edit["file"].get<std::string>())),
                        HasSubstr("ID=\"" + edit["origin"].get<std::string>() + "\""));
        }
    }
    EXPECT_GT(edits, 0);
}

} // namespace
} // namespace segue::test

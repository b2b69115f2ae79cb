#include "base/random.hpp"
#include "program.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <regex>

namespace segue::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Fix : public ProgramTest {
protected:
    void copyExample(const std::string& name) {
        fs::remove_all(folder / "Game");
        fs::copy(buildFolder() / "examples" / name, folder / "Game", fs::copy_options::recursive);
    }
    /// The errors and warnings that are not accepted, by id.
    std::map<std::string, nlohmann::json> toDo(const std::string& source = "Game") const {
        std::map<std::string, nlohmann::json> findings;
        const nlohmann::json report =
            nlohmann::json::parse(run({"check", source, "--json"}).output);
        for (const nlohmann::json& finding : report.at("ranked")) {
            if (finding.at("severity") != "note" && finding.at("accepted") == false) {
                findings[finding.at("id")] = finding;
            }
        }
        return findings;
    }
    std::string idOf(std::string_view kind) const {
        const auto findings = toDo();
        const auto found = std::ranges::find_if(
            findings, [&](const auto& entry) { return entry.second.at("kind") == kind; });
        return found != findings.end() ? found->first : "none";
    }

    const fs::path unitFile = folder / "Game/Interactive Music Hierarchy/Default Work Unit.wwu";
};

TEST_F(Fix, AllMakesTheFaultyExampleSoundLikeTheCleanOneAndUndoGivesBackItsBytes) {
    copyExample("lantern-faulty");
    const std::string before = readFile(unitFile);
    EXPECT_THAT(toDo(), testing::SizeIs(4));
    EXPECT_THAT(run({"fix", "Game", "--all", "--dry-run"}).output, HasSubstr("Exit Cue"));
    EXPECT_EQ(readFile(unitFile), before);

    EXPECT_THAT(run({"fix", "Game", "--all"}).output, HasSubstr("4 findings gone"));
    EXPECT_THAT(toDo(), IsEmpty());
    for (const std::string& source : {std::string("Game"), example}) {
        run({"render", source, "Music", "--cycle", "Gameplay=Story,Explore,Combat", "--every",
             "40s", "-t", "2m", "--rate", "16000", "-o",
             source == example ? "clean.wav" : "fixed.wav"});
    }
    EXPECT_EQ(cuesOf("fixed.wav"), cuesOf("clean.wav"));
    EXPECT_LT(largestDifference(audioOf("fixed.wav"), audioOf("clean.wav")), 0.05);

    EXPECT_EQ(run({"fix", "Game", "--undo"}).status, 0);
    EXPECT_EQ(readFile(unitFile), before);
    EXPECT_THAT(run({"fix", "Game", "--undo"}).errors, HasSubstr("no fix to take back"));
}

TEST_F(Fix, AnySlipInACueIsMendedWithNoNewFindingAndTakenBackExactly) {
    RandomStream random(17, 0);
    for (int round = 0; round < 3; ++round) {
        copyExample("lantern");
        std::string text = readFile(unitFile);
        const std::regex exitCue(R"re(Name="TimeMs" Type="Real64" Value="([0-9.]{5,})")re");
        const std::vector<std::smatch> cues(std::sregex_iterator(text.begin(), text.end(), exitCue),
                                            {});
        ASSERT_GT(cues.size(), 4U);
        const std::smatch& cue = cues[random.below(cues.size())];
        const double slip =
            (random.below(2) == 0 ? 1 : -1) * (40 + static_cast<double>(random.below(80)));
        text.replace(cue.position(1), cue.length(1),
                     fmt::format("{}", std::stod(cue.str(1)) + slip));
        text = round == 1 ? "\xEF\xBB\xBF" + std::regex_replace(text, std::regex("\r?\n"), "\r\n")
                          : text;
        writeFile(unitFile, text);

        const nlohmann::json fixed =
            nlohmann::json::parse(run({"fix", "Game", "--all", "--json"}).output);
        EXPECT_THAT(fixed.at("gone"), testing::SizeIs(1)) << fixed;
        EXPECT_THAT(fixed.at("new"), IsEmpty());
        EXPECT_EQ(std::ranges::count(readFile(unitFile), '\r'), std::ranges::count(text, '\r'));
        run({"fix", "Game", "--undo"});
        EXPECT_EQ(readFile(unitFile), text);
    }
}

TEST_F(Fix, LeavesAloneWhatIsReadOnlyOrWasEditedSince) {
    copyExample("lantern-faulty");
    const std::string id = idOf("level");
    fs::permissions(unitFile,
                    fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write,
                    fs::perm_options::remove);
    EXPECT_THAT(run({"fix", "Game", id}).errors, HasSubstr("check it out first"));
    fs::permissions(unitFile, fs::perms::owner_write, fs::perm_options::add);

    EXPECT_EQ(run({"fix", "Game", id}).status, 0);
    const std::string edited = readFile(unitFile) + "\n";
    writeFile(unitFile, edited);
    EXPECT_THAT(run({"fix", "Game", "--undo"}).errors, HasSubstr("edited since"));
    EXPECT_EQ(readFile(unitFile), edited);
}

#ifndef _WIN32
TEST_F(Fix, AFullDiskOrAKillInMidWriteLosesNothing) {
    copyExample("lantern-faulty");
    const std::string before = readFile(unitFile);
    const std::string id = idOf("level");
    // At its limit on file size a process is killed, or gets an error if it ignores the signal.
    for (const std::string trap : {"", "trap '' XFSZ; "}) {
        EXPECT_NE(runInShell(trap + R"(ulimit -f 8 && exec "$@")", {"fix", "Game", id}).status, 0);
        EXPECT_EQ(readFile(unitFile), before);
    }
    EXPECT_EQ(run({"fix", "Game", id}).status, 0);
    run({"fix", "Game", "--undo"});
    EXPECT_EQ(readFile(unitFile), before);
}
#endif

TEST_F(Fix, HearWritesTheSeamBeforeAndAfter) {
    copyExample("lantern-faulty");
    EXPECT_EQ(run({"hear", "Game", idOf("gap").substr(0, 6), "-o", "heard.wav"}).status, 0);
    const Cues cues = cuesOf("heard.wav");
    ASSERT_THAT(cues, ElementsAre(testing::Pair(testing::_, HasSubstr("before")),
                                  testing::Pair(testing::_, HasSubstr("after"))));
    const auto peakBefore = [&](std::int64_t seam) {
        return std::ranges::max(sliceOf(audioOf("heard.wav"), seam - 3000, seam - 1000).samples);
    };
    EXPECT_LT(peakBefore(cues[0].first), 1e-3);
    EXPECT_GT(peakBefore(cues[1].first), 1e-2);
}

TEST_F(Fix, EditsASceneByItsKeysAndKeepsItsComments) {
    folder.write("hum.wav", encode(sliceOf(loopingTone(160'000), 0, 150'028), Codec::wav16));
    const std::string scene =
        "# The cellar\r\n[layers.hum]  # never stops\r\nfile = 'hum.wav'\r\nloop = true\r\n";
    folder.write("cellar.toml", scene);
    ASSERT_THAT(toDo("cellar.toml"), testing::SizeIs(1));
    EXPECT_THAT(run({"fix", "cellar.toml", "--all"}).output, HasSubstr("layers.hum: "));
    EXPECT_THAT(readFile(folder / "cellar.toml"), testing::StartsWith(scene));
    EXPECT_THAT(toDo("cellar.toml"), IsEmpty());
}

TEST_F(Fix, AClipsFadeHoldsInAProjectWhoseFadesAreAutomaticByDefault) {
    std::string project = readFile(folder / "P.wproj");
    project.insert(project.rfind("</Project>"),
                   R"(<SharedValues><SharedPropertyList ClassName="MusicClip" PluginType="0">)" +
                       props("FadeOutMode=0") + "</SharedPropertyList></SharedValues>");
    writeFile(folder / "P.wproj", project);
    addAudio("hum.wav", loopingTone(96'000));
    const std::string track =
        std::regex_replace(clipTrack("Hum", "hum.wav", 0, 2000), std::regex("<MusicClip>"),
                           "<MusicClip ID=\"{C11F}\">");
    setMusic(playlistOf("Song", groupOf("song", "LoopCount=1", itemOf("Drone")),
                        segmentOf("Drone", {0, 2000}, track)));
    ASSERT_THAT(toDo("P.wproj"), testing::SizeIs(1));
    EXPECT_THAT(run({"fix", "P.wproj", "--all"}).output, HasSubstr("clip's Fade-out"));
    EXPECT_THAT(toDo("P.wproj"), IsEmpty());
}

TEST_F(Fix, ATeamAcceptsAndIgnoresFindings) {
    copyExample("lantern-faulty");
    EXPECT_EQ(run({"accept", "Game", idOf("gap"), "--reason", "a breath"}).status, 0);
    EXPECT_THAT(readFile(folder / "Game/segue-baseline.json"), HasSubstr("a breath"));
    EXPECT_THAT(toDo(), testing::SizeIs(3));

    const fs::path team = folder / "Game/segue-check.toml";
    writeFile(team,
              readFile(team) + "ignore_kinds = ['shadowed-rule']\nignore_objects = ['explore']\n");
    const auto left = toDo();
    ASSERT_THAT(left, testing::SizeIs(1));
    EXPECT_EQ(left.begin()->second.at("kind"), "tail");
}

TEST_F(Fix, AcceptingOneCauseLeavesAnotherThatSharesItsSeams) {
    copyExample("lantern-faulty");
    run({"accept", "Game", idOf("level")});
    EXPECT_NE(idOf("shadowed-rule"), "none");
    const auto settings =
        nlohmann::json::parse(run({"check", "Game", "--json"}).output).at("findings");
    EXPECT_EQ(settings.at(0).at("kind"), "shadowed-rule");
}

TEST_F(Fix, TheIdsOfAVersion1BaselineStillAcceptTheirFaults) {
    copyExample("lantern-faulty");
    nlohmann::json accepted;
    for (const auto& [severity, ids] :
         {std::pair{"error", Words{"1b603dfc401d", "b1c77a96d9d2", "db5c955ec0f3"}},
          {"warning",
           {"16ee74b93d9b", "325b780aa8d6", "48ad6bd18abe", "5abf1d1b7cf0", "631a3121791d",
            "95b883772add", "e145b763fc47", "fe01e9312108"}}}) {
        for (const std::string& id : ids) {
            accepted.push_back({{"id", id}, {"severity", severity}});
        }
    }
    folder.write("known.json", nlohmann::json{{"version", 1}, {"accepted", accepted}}.dump());
    EXPECT_EQ(run({"check", "Game", "--baseline", "known.json", "--fail-on", "warning"}).status, 0);
}

TEST_F(Fix, ATeamAsksForACoverageAndNamesValuesThatAreNeverSet) {
    copyExample("lantern");
    const auto seams = [&] {
        return nlohmann::json::parse(run({"check", "Game", "--json"}).output)
            .at("coverage")
            .at(0)
            .at("found")
            .get<int>();
    };
    const int all = seams();
    folder.write("Game/segue-check.toml", "never_set = ['Gameplay=Combat']\n");
    EXPECT_LT(seams(), all);

    for (const auto& entry : fs::recursive_directory_iterator(folder / "Game/Originals")) {
        if (toUtf8(entry.path().filename()).starts_with("Story-Intro")) {
            fs::rename(entry.path(), folder / "gone.wav");
            break;
        }
    }
    folder.write("Game/segue-check.toml", "least_coverage = '50%'\n");
    EXPECT_THAT(toDo(), IsEmpty());
    folder.write("Game/segue-check.toml", "least_coverage = '99.9%'\n");
    EXPECT_NE(idOf("low-coverage"), "none");
}

} // namespace
} // namespace segue::test

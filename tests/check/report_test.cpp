#include "app/checking/baseline.hpp"
#include "app/listening/passage.hpp"
#include "app/listening/reel.hpp"
#include "base/files.hpp"
#include "media/cue_markers.hpp"
#include "reports/reports.hpp"
#include "studio.hpp"

#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include <set>

namespace segue::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Ring : public testing::Test {
protected:
    Ring() { studio.ring(); }

    Studio studio;
};

std::string jsonOf(const CheckReport& report) {
    return checkJson({{report}});
}

TEST_F(Ring, TheReportDoesNotDependOnTheThreads) {
    EXPECT_EQ(jsonOf(studio.check({.search = {.jobs = 1}})),
              jsonOf(studio.check({.search = {.jobs = 4}})));
}

TEST_F(Ring, ShardsJudgeEachSeamOnce) {
    std::multiset<std::string> ids;
    for (const int index : {1, 2, 3}) {
        const CheckReport part = studio.check({.shard = {index, 3}});
        EXPECT_EQ(part.coverage.found, 4U);
        EXPECT_THAT(part.seams, testing::Not(IsEmpty()));
        for (const JudgedSeam& judged : part.seams) {
            ids.insert(judged.id);
        }
    }
    for (const JudgedSeam& judged : studio.check().seams) {
        EXPECT_EQ(ids.erase(judged.id), 1U);
    }
    EXPECT_THAT(ids, IsEmpty());
}

TEST_F(Ring, ProgressCanCancel) {
    const auto stop = [](std::size_t done, std::size_t total) {
        if (done == 2) {
            EXPECT_EQ(total, 4U);
            throw Error({.kind = DiagnosticKind::cancelled});
        }
    };
    EXPECT_THROW(studio.check({.progress = stop}), Error);

    const auto stopAtOnce = [](std::size_t, std::size_t total) {
        EXPECT_EQ(total, 0U) << "the search is still running";
        throw Error({.kind = DiagnosticKind::cancelled});
    };
    EXPECT_THROW(studio.check({.progress = stopAtOnce}), Error);
}

TEST_F(Ring, ABaselineSurvivesUnrelatedEditsButHidesNothingNew) {
    const auto file = studio.folder() / "known.json";
    const auto project = studio.folder() / "Game.wproj";
    Baseline::update(
        file, [&](Baseline& kept) { kept.accept(studio.check().findings.front(), project); });
    Baseline baseline(file);

    studio.node("C").identity.name = "Renamed";
    studio.segment("Intro", chord(2), 2);
    studio.playlist("Story", {"Intro", "A", "B", "C", "D"});
    auto& rules = studio.body<Playlist>("Story").rules;
    rules.push_back({.sources = {hashName("Intro")}});
    CheckReport report = studio.check();
    baseline.apply(report, project);
    EXPECT_TRUE(report.findings.front().accepted);
    EXPECT_LT(report.worst(), Severity::warning);

    studio.record("A", chord(4, 0.3, 220.125));
    report = studio.check();
    baseline.apply(report, project);
    EXPECT_EQ(report.worst(), Severity::error);
}

TEST(BaselineFile, Version1HoldsForAnySourceAndAFindingThatGrowsWorseCountsAgain) {
    Baseline baseline(sourceFolder() / "tests/check/baseline.json");
    CheckReport report;
    report.findings = {{{.severity = Severity::warning, .kind = DiagnosticKind::click}, "1/2"},
                       {{.severity = Severity::error, .kind = DiagnosticKind::click}, "1/2"},
                       {{.severity = Severity::warning, .kind = DiagnosticKind::gap}, "1/2"}};
    baseline.apply(report, "Any.wproj");
    EXPECT_TRUE(report.findings[0].accepted) << report.findings[0].id();
    EXPECT_FALSE(report.findings[1].accepted);
    EXPECT_FALSE(report.findings[2].accepted);
}

TEST(BaselineFile, AsPeopleSaveItOrARefusalThatSaysWhy) {
    const ScratchFolder folder;
    const auto problemWith = [&](std::string_view text) -> std::string {
        try {
            const Baseline baseline(folder.write("known.json", text));
            return "";
        } catch (const Error& error) {
            return error.what();
        }
    };
    EXPECT_EQ(problemWith("\xEF\xBB\xBF{\r\n\"accepted\": [{\"id\": \"abc\"}]\r\n}"), "");
    EXPECT_THAT(problemWith(R"({"version": 3, "accepted": []})"), HasSubstr("version 3"));
    EXPECT_THAT(problemWith({"\xFF\xFE{\0}\0", 6}), HasSubstr("UTF-16"));
    EXPECT_THAT(problemWith("{\n<<<<<<< HEAD"), HasSubstr("line 2"));
    EXPECT_THAT(problemWith(R"({"seams": []})"), HasSubstr("'accepted' not found"));
    EXPECT_THAT(problemWith(R"({"accepted": [{"id": "a", "severity": "bad"}]})"),
                HasSubstr("no severity"));
    EXPECT_THAT(problemWith("[]"), HasSubstr("not a baseline"));
    EXPECT_EQ(problemWith(R"({"accepted": [{"id": "a", "severity": " Warning", "kind": null}]})"),
              "");
    EXPECT_THAT(problemWith(R"({"accepted": [{"id": 7}]})"), HasSubstr(R"(in {"id":7})"));
    EXPECT_THAT(problemWith(R"({"version": "1"})"), HasSubstr(R"(in "version")"));
    EXPECT_THAT(problemWith(std::string(100'000, '[')), HasSubstr("nests too deeply"));
}

TEST(BaselineFile, AnUpdateKeepsWhatTheTeamWroteInIt) {
    const ScratchFolder folder;
    const Finding click{{.severity = Severity::error, .kind = DiagnosticKind::click}, "1/2"};
    const nlohmann::json entry{{"id", click.id()}, {"severity", "note"}, {"why", "a stutter"}};
    const nlohmann::json written{{"owner", "audio"}, {"accepted", {entry}}};
    const std::filesystem::path file = folder.write("known.json", written.dump());
    Baseline::update(file, [&](Baseline& baseline) { baseline.accept(click, folder / "a.wav"); });
    const auto saved = nlohmann::json::parse(readFile(file));
    EXPECT_EQ(saved.at("owner"), "audio");
    EXPECT_EQ(saved.at("accepted").back().at("why"), "a stutter");
    EXPECT_EQ(saved.at("accepted").back().at("severity"), "error");
}

TEST_F(Ring, AFileThatWasCutOffIsNamed) {
    const std::string whole = readFile(studio.folder() / "A.wav");
    writeFile(studio.folder() / "A.wav", whole.substr(0, whole.size() / 2));
    EXPECT_THAT(findingOf(studio.check(), "damaged-media").file, HasSubstr("A.wav"));
}

TEST_F(Ring, JsonHasEachSeamWithItsFindings) {
    const auto json = nlohmann::json::parse(jsonOf(studio.check()));
    EXPECT_EQ(json["version"], 1);
    ASSERT_EQ(json["seams"].size(), 4U);
    std::vector<std::string> found;
    for (const auto& seam : json["seams"]) {
        EXPECT_EQ(seam["source"], "Game.wproj");
        for (const auto& finding : seam["findings"]) {
            found.push_back(finding["severity"].get<std::string>() + " " +
                            finding["kind"].get<std::string>());
            EXPECT_EQ(finding["id"], json["ranked"][0]["id"]);
            EXPECT_THAT(finding["message"].get<std::string>(), HasSubstr("dB above"));
        }
    }
    EXPECT_THAT(found, ElementsAre("error click"));
    EXPECT_EQ(json["findings"].size(), 0U);
    EXPECT_EQ(json["coverage"][0]["judged"], 4);
}

TEST_F(Ring, JunitHasACaseForEachSeamAndKeepsNamesAsText) {
    studio.node("C").identity.name = "<C&\x01\"é>";
    const CheckReport report = studio.check();
    pugi::xml_document xml;
    ASSERT_TRUE(xml.load_string(checkJunit({{report}}, Severity::error).c_str()));
    const pugi::xml_node suite = xml.child("testsuites").child("testsuite");
    EXPECT_EQ(suite.attribute("tests").as_int(), 4);
    EXPECT_EQ(suite.attribute("failures").as_int(), 1);
    EXPECT_THAT(suite.select_node("testcase[failure]").node().attribute("name").value(),
                HasSubstr("<C& \"é>"));
    EXPECT_THAT(checkJunit({{report}}, std::nullopt), HasSubstr("failures=\"0\""));
}

TEST_F(Ring, TheReelStartsWithTheWorstSeamOnItsMarker) {
    const CheckReport report = studio.check();
    const std::filesystem::path path = studio.folder() / "reel.wav";
    EXPECT_EQ(writeReel(path, {{report}, {studio.opened()}}, 3), 3U);
    const std::vector<CueMarker> markers = readCueMarkers(path);
    ASSERT_EQ(markers.size(), 3U);
    EXPECT_THAT(markers[0].label, testing::MatchesRegex("Seam: C > D.*error: click.*"));
    const Audio reel = decodeWithSndfile(path);
    const auto at = static_cast<std::size_t>(2 * markers[0].at.index);
    EXPECT_NEAR(reel.samples[at - 2] / reel.samples[at],
                chord(4, 0.3, 220.125).samples.back() / 0.3, 1e-4);
}

TEST_F(Ring, EitherSideOfASeamCanBeHeardAlone) {
    const CheckReport report = studio.check();
    const CheckSource source = studio.source();
    const Passage passage =
        passageOf(source.score, source.media, report.seams.front(), fromSeconds(3));
    const auto across = [&](SeamSide side) {
        std::array<float, 4> stereo{};
        PassageMixer(passage, source.media, {passage.focus, side})
            .render(passage.marks[passage.focus].at - Frames{1}, stereo);
        return std::pair(stereo[0], stereo[2]);
    };
    const auto [before, after] = across(SeamSide::both);
    EXPECT_NE(before * after, 0);
    EXPECT_EQ(across(SeamSide::outgoing), std::pair(before, 0.0F));
    EXPECT_EQ(across(SeamSide::incoming), std::pair(0.0F, after));
}

} // namespace
} // namespace segue::test

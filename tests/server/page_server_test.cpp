#include "audio_files/audio_files.hpp"
#include "base/files.hpp"
#include "server/handover.hpp"
#include "server/http.hpp"
#include "server/requests.hpp"
#include "server/review.hpp"
#include "support/folders.hpp"
#include "support/score_builder.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <cstdlib>
#include <thread>

namespace segue::server {
namespace {

using testing::HasSubstr;
using testing::Not;

class PageServerTest : public testing::Test {
protected:
    PageServerTest() {
        for (const char* name : {"SEGUE_CONFIG_DIR", "SEGUE_CACHE_DIR"}) {
            test::setFolderVariable(name, folder / name);
        }
        server.show({.source = file, .outputFolder = folder / "out"});
    }

    Reply ask(const Request& request) const { return askLoopback(server.port(), request).value(); }
    Reply get(const std::string& route) const {
        return ask({.method = "GET", .path = server.root() + route});
    }
    Reply post(const std::string& route, const std::string& body) const {
        return ask({.method = "POST", .path = server.root() + route, .body = body});
    }
    std::string target() const { return Json::parse(get("api/catalog").body).at("start"); }

    /// Waits for news until the source's state is as wanted.
    Json sourceOnce(const std::function<bool(const Json&)>& isWanted) const {
        for (int seen = 0, waits = 0; waits < 6; ++waits) {
            const Json state = Json::parse(get(fmt::format("api/state?seen={}", seen)).body);
            if (isWanted(state["source"])) {
                return state["source"];
            }
            seen = state["revision"];
        }
        throw std::runtime_error("the source never came to that state");
    }

    test::ScratchFolder folder;
    std::string wav = encode(test::loopingTone(4800), test::Codec::wav16);
    std::filesystem::path file = folder.write("loop.wav", wav);
    PageServer server;
};

TEST_F(PageServerTest, ServesThePageOnlyWithItsToken) {
    EXPECT_THAT(get("").body, HasSubstr("<title>Segue</title>"));
    const PageServer other;
    for (const std::string& root : {std::string("/"), other.root(), server.root().substr(0, 20)}) {
        for (const char* route : {"", "api/state"}) {
            const Reply reply = ask({.method = "GET", .path = root + route});
            EXPECT_EQ(reply.status, 403) << root;
            EXPECT_THAT(reply.body, Not(HasSubstr(server.root())));
        }
    }
}

TEST_F(PageServerTest, AnswersOnlyItsOwnHostAndOrigin) {
    const auto statusFor = [&](const std::string& host, std::optional<std::string> origin) {
        return ask({"POST", server.root() + "api/preferences", {}, host, std::move(origin), "{}"})
            .status;
    };
    const std::string own = fmt::format("127.0.0.1:{}", server.port());
    const std::string named = fmt::format("localhost:{}", server.port());
    EXPECT_EQ(statusFor(own, "http://" + own), 200);
    EXPECT_EQ(statusFor(named, std::nullopt), 200);
    EXPECT_EQ(statusFor(fmt::format("other.example:{}", server.port()), std::nullopt), 403);
    EXPECT_EQ(statusFor("127.0.0.1:1", std::nullopt), 403);
    for (const std::string& origin :
         {std::string("null"), std::string("http://other.example"), "http://" + own + "0"}) {
        EXPECT_EQ(statusFor(own, origin), 403) << origin;
    }
}

TEST_F(PageServerTest, ServesNoFile) {
    folder.write("secret.txt", "secret");
    for (const std::string& path : {std::string("loop.wav"), std::string("../secret.txt"),
                                    toUtf8(folder / "secret.txt"), std::string(300, 'a')}) {
        EXPECT_THAT(get(path).status, testing::AnyOf(404, 414)) << path;
    }
    const std::string listing = get("api/folder?path=" + toUtf8(folder.path())).body;
    EXPECT_THAT(listing, HasSubstr("loop.wav"));
    EXPECT_THAT(listing, Not(HasSubstr("secret")));
}

TEST_F(PageServerTest, WritesOnlyAudioAndOnlyIntoItsFolder) {
    Json order{{"targets", {target()}}, {"script", {{"length", "1s"}}}};
    for (const char* extension : {"/../../x.wav", ".sh", ""}) {
        order["extension"] = extension;
        EXPECT_EQ(post("api/render", order.dump()).status, 422) << extension;
    }
    EXPECT_FALSE(std::filesystem::exists(folder / "out"));
    order["extension"] = ".wav";
    EXPECT_EQ(post("api/render", order.dump()).status, 200);
    EXPECT_TRUE(std::filesystem::exists(folder / "out/loop.wav"));
}

TEST_F(PageServerTest, ACancelledRenderLeavesNoFile) {
    post("api/cancel", R"({"task": "t"})");
    const Json order{{"targets", {target()}}, {"script", {{"length", "1h"}}}, {"task", "t"}};
    EXPECT_THAT(post("api/render", order.dump()).body, HasSubstr("cancelled"));
    EXPECT_FALSE(std::filesystem::exists(folder / "out/loop.wav"));
}

TEST_F(PageServerTest, RefusesBadRequestsAndGoesOn) {
    const std::vector<std::string> bodies{
        "",
        "{",
        "[]",
        "7",
        std::string(100'000, '['),
        R"({"target": "", "targets": [1], "take": -1, "id": 1, "finding": {}, "task": []})",
        R"({"target": "n99999999999", "targets": ["e1"], "take": 1e300, "text": "["})"};
    for (const char* route : {"take", "peaks", "command", "render", "script", "seam", "accept",
                              "open", "cancel", "wwise/reveal", "wwise/event"}) {
        for (const std::string& body : bodies) {
            const Reply reply = post(fmt::format("api/{}", route), body);
            EXPECT_THAT(reply.status, testing::AnyOf(400, 422)) << route << body.substr(0, 80);
            EXPECT_THAT(reply.body, HasSubstr("\"message\""));
        }
    }
    EXPECT_EQ(get("api/audio?take=1&block=nan").status, 422);
    EXPECT_EQ(post("api/take", Json{{"target", target()}}.dump()).status, 200);
}

TEST_F(PageServerTest, AHalfSavedWavLeavesTheLastGoodReading) {
    const int first = sourceOnce([](const Json&) { return true; })["reading"];
    folder.write("loop.wav", wav.substr(0, wav.size() / 2));
    const Json half = sourceOnce([](const Json& source) { return !source["problem"].is_null(); });
    EXPECT_EQ(half["reading"], first);
    folder.write("loop.wav", wav);
    const Json whole = sourceOnce([](const Json& source) { return source["problem"].is_null(); });
    EXPECT_GT(whole["reading"], first);
    EXPECT_EQ(whole["opening"], half["opening"]);
}

TEST_F(PageServerTest, TheChangesOfAnAcceptanceBringTheLastCheckUpToDate) {
    server.show({.source = test::buildFolder() / "examples/lantern-faulty",
                 .baseline = folder / "baseline.json"});
    Json findings = Json::parse(post("api/check", "{}").body).at("findings");
    ASSERT_GT(findings.size(), 3U);
    for (const Json& accepted : Json(findings)) {
        Json request{{"finding", accepted["id"]}, {"changesOnly", true}};
        const Json changes = Json::parse(post("api/accept", request.dump()).body).at("findings");
        EXPECT_LT(changes.size(), findings.size());
        for (Json& finding : findings) {
            for (const Json& changed : changes) {
                finding = changed["id"] == finding["id"] ? changed : finding;
            }
        }
        request.erase("changesOnly");
        EXPECT_EQ(findings, Json::parse(post("api/accept", request.dump()).body).at("findings"));
    }
}

TEST_F(PageServerTest, ACureThatIsNotTheOneShownIsNotApplied) {
    const std::filesystem::path project = folder / "faulty";
    std::filesystem::copy(test::buildFolder() / "examples/lantern-faulty", project,
                          std::filesystem::copy_options::recursive);
    const auto unit = project / "Interactive Music Hierarchy/Default Work Unit.wwu";
    const std::string faulty = readFile(unit);
    server.show({.source = project});
    const Json finding = Json::parse(post("api/check", "{}").body).at("findings").at(0);
    Json request{{"findings", {finding["id"]}}, {"changes", {"something else"}}};
    EXPECT_THAT(post("api/fix", request.dump()).body, HasSubstr("changed-since"));
    EXPECT_EQ(readFile(unit), faulty);

    request["changes"] = finding["changes"];
    EXPECT_EQ(post("api/fix", request.dump()).status, 200);
    EXPECT_EQ(Json::parse(get("api/fix").body).at("lastFix"), finding["cure"]);
    // Undo would refuse now, so it is not offered.
    writeFile(unit, readFile(unit) + "\n");
    EXPECT_TRUE(Json::parse(get("api/fix").body).at("lastFix").is_null());
}

TEST_F(PageServerTest, ACheckShowsFindingsBeforeItEnds) {
    Revisions revisions;
    Review review(revisions);
    const Review::Request request{
        std::make_shared<const Source>(test::buildFolder() / "examples/lantern-faulty")};
    std::size_t foundEarly = 0;
    review.check(request, [&](double done) {
        // The last call is made with the review locked.
        if (done < 1) {
            review.readAll([&](const Review::Result& result) {
                EXPECT_TRUE(result.isPartial);
                foundEarly = result.report.findings.size();
            });
        }
        return true;
    });
    EXPECT_GT(foundEarly, 0U);
    review.read({}, [](const Review::Result& result) { EXPECT_FALSE(result.isPartial); });
}

TEST_F(PageServerTest, ItKeepsThePagesValuesForTheirOwnSourceOnly) {
    const auto keep = [&](int opening, const Json& values) {
        return post("api/work", Json{{"opening", opening}, {"values", values}}.dump());
    };
    keep(1, {{"view", "Listen"}, {"seed", 1}});
    keep(1, {{"seed", 2}});
    server.show({.source = folder.write("other.wav", wav)});
    keep(1, {{"seed", 3}});
    EXPECT_EQ(get("api/work").body, "{}");
    server.show({.source = file});
    EXPECT_EQ(get("api/work").body, R"({"view":"Listen","seed":2})");

    const std::filesystem::path kept =
        *std::filesystem::directory_iterator(folder / "SEGUE_CONFIG_DIR/pages");
    writeFile(kept, R"({"version": 2})");
    EXPECT_THAT(keep(3, {{"seed", 4}}).body, HasSubstr("a newer Segue"));
    EXPECT_EQ(readFile(kept), R"({"version": 2})");
}

TEST_F(PageServerTest, ACommandLineThatFailsChangesNothing) {
    const std::string before = get("api/state").body;
    EXPECT_THROW(server.show({.source = folder.write("other.wav", wav), .targets = {"Absent"}}),
                 Error);
    EXPECT_EQ(get("api/state").body, before);
}

TEST_F(PageServerTest, ACheckWithABaselineAndNoSourceIsRefused) {
    PageServer empty;
    empty.show({.baseline = folder / "mine.json"});
    const Request check{.method = "POST", .path = empty.root() + "api/check", .body = "{}"};
    EXPECT_THAT(askLoopback(empty.port(), check).value().body, HasSubstr("nothing is open"));
}

TEST_F(PageServerTest, NoNewsPairsASourceWithAnothersCommandLine) {
    const std::filesystem::path checked = folder.write("checked.wav", wav);
    constexpr int openings = 40;
    const std::jthread commandLines([&] {
        for (int i = 0; i < openings; i += 2) {
            server.show({.source = checked, .check = true});
            server.show({.source = file});
        }
    });
    for (int seen = 0, serial = 0; serial <= openings;) {
        const Json state = Json::parse(get(fmt::format("api/state?seen={}", seen)).body);
        ASSERT_EQ(state["shown"]["check"].get<bool>(),
                  state["source"]["path"].get<std::string>().ends_with("checked.wav"));
        seen = state["revision"];
        serial = state["shown"]["serial"];
    }
}

TEST_F(PageServerTest, ASecondServerCannotTakeItsPort) {
    EXPECT_THROW(PageServer{server.port()}, Error);
}

TEST_F(PageServerTest, TakesWorkThatIsHandedOverWhileItIsAdvertised) {
    const Opening opening{.source = folder.write("other.wav", wav), .check = true};
    EXPECT_FALSE(handOver(opening));
    {
        const Advertisement advertisement(server);
        const std::optional<Handover> handover = handOver(opening);
        ASSERT_TRUE(handover);
        EXPECT_EQ(handover->url, server.url());
        EXPECT_FALSE(handover->isPageOpen);
        EXPECT_THROW(handOver({.source = file, .targets = {"Nothing by this name"}}), Error);
        EXPECT_TRUE(handOver(opening));
    }
    const Json state = Json::parse(get("api/state").body);
    EXPECT_THAT(state["source"]["path"].get<std::string>(), testing::EndsWith("other.wav"));
    EXPECT_EQ(state["shown"]["check"], true);
    EXPECT_FALSE(handOver(opening));
}

TEST(PageJson, AScriptComesBackWhole) {
    const Script script{
        .set = {{"Mood", "Calm"}},
        .at = {{Milliseconds{1250}, {"Speed", "3"}, fromSeconds(2)}, {Milliseconds{}, {"Knock"}}},
        .cycles = {{"Area", {"A", "B"}, fromSeconds(15)}},
        .picks = {{"List", {"#2", "end"}}},
        .seed = ~std::uint64_t{0},
        .from = fromSeconds(4),
        .length = fromSeconds(90),
        .loops = 2,
        .fadeOut = fromSeconds(5)};
    EXPECT_EQ(scriptFrom(scriptJson(script)), script);
}

TEST(PageJson, TheGroupThatChoosesTheMusicIsTheFirstDriver) {
    // Whichever way their names and ids sort.
    for (const auto& [outer, inner] : {std::pair("Area", "Mood"), std::pair("Mood", "Area")}) {
        test::ScoreBuilder builder;
        builder.musicSwitch("Music", "", outer, {"Inside"});
        builder.musicSwitch("Inside", "Music", inner, {"Theme"});
        builder.segment("Theme", "Inside", 1000);
        finishScore(builder.score);
        EXPECT_EQ(driversJson(builder.score, nodeTarget(builder.score, hashName("Music"))),
                  Json::array({outer, inner}));
    }
}

TEST(PageJson, TextCannotEndAScriptElementOrBreakTheEncoding) {
    EXPECT_EQ(toText(Json("</script>\xFF")), "\"\\u003c/script>\xEF\xBF\xBD\"");
}

} // namespace
} // namespace segue::server

#include "segue.h"

#include "base/files.hpp"
#include "base/process.hpp"
#include "server/http.hpp"
#include "server/page_server.hpp"
#include "support/folders.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <cstdlib>

// The command line, the page's routes and the C API only translate, so they give the same results.

namespace segue::test {
namespace {

using nlohmann::json;

class FrontEnds : public testing::Test {
protected:
    void SetUp() override {
        for (const char* name : {"SEGUE_CONFIG_DIR", "SEGUE_CACHE_DIR"}) {
            setFolderVariable(name, folder / name);
        }
        page.show({.source = project, .outputFolder = folder / "page"});
        ASSERT_EQ(segue_source_open(project.c_str(), nullptr, &source, report), SEGUE_OK);
    }

    void TearDown() override {
        segue_source_close(source);
        segue_options_destroy(options);
        segue_report_destroy(report);
    }

    ProcessResult command(std::vector<std::string> words) const {
        words.insert(words.begin(), toUtf8(buildFolder() / "segue"));
        return runProcess({.arguments = words, .folder = folder.path()});
    }

    json ask(const std::string& method, const std::string& route, const json& body = {}) const {
        const server::Request request{.method = method,
                                      .path = page.root() + "api/" + route,
                                      .body = body.is_null() ? "" : body.dump()};
        return json::parse(server::askLoopback(page.port(), request).value().body);
    }

    std::string keyOf(const std::string& name) const {
        const json objects = ask("GET", "catalog").at("objects");
        return std::ranges::find_if(objects, [&](const json& object) { return object[2] == name; })
            ->at(0);
    }

    void set(const char* name, const char* value) {
        ASSERT_EQ(segue_options_set(options, name, value, report), SEGUE_OK);
    }

    /// Each front end lists a finding's seams in its own way, and the page adds what its buttons
    /// need.
    static json sharedPartOf(json findings) {
        for (json& finding : findings) {
            for (const char* key :
                 {"seams", "seamCount", "source", "changes", "advice", "canBeForced",
                  "canBeAccepted", "hasCureToHear", "isInSegment", "example"}) {
                finding.erase(key);
            }
        }
        return findings;
    }

    ScratchFolder folder;
    const std::string project = toUtf8(buildFolder() / "examples/lantern-faulty/Lantern.wproj");
    server::PageServer page;
    segue_source* source = nullptr;
    segue_options* options = segue_options_create();
    segue_report* report = segue_report_create();
};

TEST_F(FrontEnds, RenderTheSameFile) {
    ASSERT_EQ(
        command({"render", project, "Explore", "-t", "20s", "--seed", "3", "-o", "line"}).status,
        0);
    ask("POST", "render",
        {{"targets", {keyOf("Explore")}}, {"script", {{"length", "20s"}, {"seed", "3"}}}});
    set("length", "20s");
    set("seed", "3");
    ASSERT_EQ(segue_render(source, "Explore", toUtf8(folder / "library.wav").c_str(), options,
                           nullptr, nullptr, report),
              SEGUE_OK);

    const std::string expected = readFile(folder / "line/Explore.wav");
    EXPECT_GT(expected.size(), 20U * 48'000 * 6);
    EXPECT_TRUE(readFile(folder / "page/Explore.wav") == expected);
    EXPECT_TRUE(readFile(folder / "library.wav") == expected);
}

TEST_F(FrontEnds, FindTheSameFaults) {
    const ProcessResult line = command({"check", project, "--only", "Combat", "--json"});
    const json expected = sharedPartOf(json::parse(line.output).at("ranked"));
    EXPECT_EQ(line.status, 1);
    EXPECT_FALSE(expected.empty());

    EXPECT_EQ(sharedPartOf(ask("POST", "check", {{"targets", {keyOf("Combat")}}}).at("findings")),
              expected);
    set("only", "Combat");
    EXPECT_EQ(segue_check(source, options, nullptr, nullptr, report), SEGUE_FLAWED);
    EXPECT_EQ(sharedPartOf(json::parse(segue_report_json(report)).at("ranked")), expected);
}

TEST_F(FrontEnds, TellTheSameDifferences) {
    const std::string clean = toUtf8(buildFolder() / "examples/lantern/Lantern.wproj");
    segue_source* older = nullptr;
    ASSERT_EQ(segue_source_open(clean.c_str(), nullptr, &older, report), SEGUE_OK);
    std::int32_t same = 1;
    EXPECT_EQ(segue_diff(older, source, nullptr, &same, report), SEGUE_OK);
    EXPECT_EQ(same, 0);
    EXPECT_EQ(json::parse(segue_report_json(report)),
              json::parse(command({"diff", clean, project, "--json"}).output));
    segue_diff(older, older, nullptr, &same, report);
    EXPECT_EQ(same, 1);
    segue_source_close(older);
}

TEST_F(FrontEnds, OnlyTheCommandLineNamesAFlag) {
    set("update-baseline", "true");
    EXPECT_GE(segue_check(source, options, nullptr, nullptr, report), SEGUE_FAILED);
    EXPECT_THAT(segue_report_message(report), testing::Not(testing::HasSubstr("--")));
    EXPECT_THAT(command({"check", project, "--update-baseline"}).errors,
                testing::HasSubstr("--baseline"));
}

} // namespace
} // namespace segue::test

#include "base/files.hpp"
#include "beside_wwise.hpp"
#include "server/http.hpp"

namespace segue::test {
namespace {

/// `segue ui --wwise` on the example, asked as its page would ask.
class WwisePage : public BesideWwise {
protected:
    void serve(std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), {"ui", project, "--no-open"});
        process_.emplace(segueRequest(std::move(arguments)));
        waitUntil([&] { return process_->output().ends_with('\n'); });
        const std::string url = process_->output();
        const std::size_t colon = url.rfind(':');
        const std::size_t slash = url.find('/', colon);
        port_ = std::stoi(url.substr(colon + 1));
        root_ = url.substr(slash, url.size() - slash - 1);
    }

    nlohmann::json ask(const std::string& method, const std::string& route,
                       const nlohmann::json& body = nlohmann::json::object()) const {
        const server::Request request{.method = method, .path = root_ + route, .body = body.dump()};
        return nlohmann::json::parse(server::askLoopback(port_, request).value().body);
    }

private:
    std::optional<Process> process_;
    int port_ = 0;
    std::string root_;
};
INSTANTIATE_TEST_SUITE_P(Year, WwisePage, testing::Values(2025), testing::PrintToStringParamName());

TEST_P(WwisePage, NothingConnectsWithoutTheOption) {
    serve({});
    EXPECT_EQ(ask("GET", "api/state")["hasWwise"], false);
    EXPECT_EQ(ask("POST", "api/wwise/save")["error"]["kind"], "no-wwise");
    EXPECT_THAT(wwise.state().calls, testing::IsEmpty());
}

TEST_P(WwisePage, SavesTheProjectAndAScriptAsAnEvent) {
    serve({"Music", "--wwise"});
    wwise.change([](auto& state) { state.dirty = true; });
    EXPECT_EQ(ask("GET", "api/wwise/unsaved")["hasUnsavedEdits"], true);
    ask("POST", "api/wwise/save");
    EXPECT_EQ(wwise.callsTo("core.project.save").size(), 1U);

    const auto target = ask("GET", "api/state")["shown"]["targets"].at(0);
    const auto script = R"({"at": [{"time": "15s", "name": "Gameplay", "value": "Combat"}]})"_json;
    const auto made =
        ask("POST", "api/wwise/event", {{"name", "Try"}, {"target", target}, {"script", script}});
    EXPECT_EQ(made["name"], "Try") << made;
    EXPECT_EQ(wwise.callsTo("core.object.create").at(0)["children"].back()["@Delay"], 15);
}

TEST_P(WwisePage, AppliesACureThroughWwise) {
    const std::string unit = "Interactive Music Hierarchy/Default Work Unit.wwu";
    const std::string faulty = readFile(buildFolder() / "examples/lantern-faulty" / unit);
    writeFile(projectFolder / unit, faulty);
    serve({"--wwise"});
    const auto finding = ask("POST", "api/check")["findings"].at(0);
    const auto done = ask("POST", "api/fix", {{"findings", {finding["id"]}}});
    EXPECT_EQ(done["inWwise"], 1) << done;
    EXPECT_THAT(wwise.callsTo("core.object.setProperty"),
                testing::Contains(testing::Truly([](const nlohmann::json& call) {
                    return call.at("property") == "TimeMs" && call.at("value") == 12'800;
                })));
    EXPECT_EQ(readFile(projectFolder / unit), faulty);
}

TEST_P(WwisePage, RevealsTheObjectOfAFinding) {
    std::filesystem::copy(buildFolder() / "examples/lantern-faulty/Interactive Music Hierarchy",
                          projectFolder / "Interactive Music Hierarchy",
                          std::filesystem::copy_options::overwrite_existing |
                              std::filesystem::copy_options::recursive);
    serve({"Story", "--wwise"});
    const auto targets = ask("GET", "api/state")["shown"]["targets"];
    const auto finding = ask("POST", "api/check", {{"targets", targets}})["findings"].at(0);
    ask("POST", "api/wwise/reveal", {{"finding", finding["id"]}});

    const std::string guid = wwise.callsTo("ui.commands.execute").at(0)["objects"].at(0);
    const auto objects =
        nlohmann::json::parse(segue({"list", project, "--json"}).output)["objects"];
    const auto isIt = [&](const auto& object) {
        return object["guid"] == guid && object["path"] == finding["object"];
    };
    EXPECT_TRUE(std::any_of(objects.begin(), objects.end(), isIt)) << finding;
}

} // namespace
} // namespace segue::test

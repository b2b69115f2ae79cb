#include "stand_in.hpp"

#include "base/files.hpp"

#include <fmt/format.h>
#include <httplib.h>

#include <thread>

namespace segue::test {
namespace {

using nlohmann::json;
using State = StandInWwise::State;

constexpr const char* defaultUnitGuid = "{00000000-0000-0000-0000-0000000000D0}";

json projectInfoOf(const State& state) {
    const auto platform = [&](const char* id, const char* name, const std::string& banks) {
        return json{
            {"id", id}, {"name", name}, {"soundBankPath", banks}, {"copiedMediaPath", banks}};
    };
    return {
        {"path", state.projectFile},
        {"isDirty", state.dirty},
        {"currentPlatformId", "{2}"},
        {"platforms",
         {platform("{1}", "Mac", "Z:\\nowhere"), platform("{2}", "Windows", state.bankFolder)}}};
}

json objectsFor(const State& state, const json& from) {
    if (from.contains("path")) {
        return {{{"id", "{00000000-0000-0000-0000-0000000000A0}"}, {"name", "Ambience"}},
                {{"id", defaultUnitGuid}, {"name", "Default Work Unit"}}};
    }
    if (from.contains("id")) {
        return json::array({{{"@Volume", -14},
                             {"@TimeMs", 12'890},
                             {"@EndTrimOffset", 12'800},
                             {"@PlaySourcePostExit", false}}});
    }
    json objects = json::array();
    for (const json& type : from.at("ofType")) {
        objects.push_back({{"filePath", type == "Project" ? state.projectFile : "Z:\\unit.wwu"},
                           {"workunit:isDirty", type == "WorkUnit" && state.dirty}});
    }
    return objects;
}

json createIn(State& state, json event) {
    for (const auto& [guid, other] : state.events) {
        if (other["name"] == event["name"]) {
            event["name"] = event["name"].get<std::string>() + "_01";
        }
    }
    const auto guid = fmt::format("{{00000000-0000-0000-0000-{:012}}}", state.calls.size());
    state.events[guid] = event;
    state.dirty = true;
    return {{"id", guid}, {"name", event["name"]}};
}

bool deleteFrom(State& state, const std::string& object) {
    return std::erase_if(state.events, [&](const auto& entry) {
               const std::string name = entry.second["name"];
               return object == entry.first || object == "Event:" + name;
           }) > 0;
}

StandInWwise::Reply normalReply(int year, State& state, const StandInWwise::Call& call) {
    json result = json::object();
    if (call.function == "core.getInfo") {
        result = {{"version", {{"year", year}, {"major", 1}, {"minor", 4}}},
                  {"platform", "macosx"}};
    } else if (call.function == "core.getProjectInfo") {
        result = projectInfoOf(state);
    } else if (call.function == "core.object.get") {
        result["return"] = objectsFor(state, call.arguments.at("from"));
    } else if (call.function == "ui.getSelectedObjects") {
        result["objects"] = json::array();
        for (const auto& [guid, type] : state.selection) {
            result["objects"].push_back({{"id", guid}, {"name", "Selected"}, {"type", type}});
        }
    } else if (call.function == "core.project.save") {
        state.dirty = false;
    } else if (call.function == "core.object.setProperty") {
        state.dirty = true;
    } else if (call.function == "core.object.create") {
        result = createIn(state, call.arguments);
    } else if (call.function == "core.object.delete" &&
               !deleteFrom(state, call.arguments.at("object"))) {
        return StandInWwise::error("ak.wwise.query.unknown_object", "Object not found");
    }
    return {200, result.dump()};
}

} // namespace

struct StandInWwise::Server {
    httplib::Server http;
    std::thread thread;
    int closedSocket = -1;
};

StandInWwise::StandInWwise(int year, const std::filesystem::path& projectFile)
    : year_(year), server_(std::make_unique<Server>()) {
    const auto asOnMacos = [](const std::filesystem::path& path) {
        auto text = "Z:" + toUtf8(path);
        std::ranges::replace(text, '/', '\\');
        return text;
    };
    state_.projectFile = asOnMacos(projectFile);
    state_.bankFolder = asOnMacos(projectFile.parent_path() / "GeneratedSoundBanks/Windows/");

    server_->http.Post("/waapi", [this](const httplib::Request& in, httplib::Response& out) {
        const Reply reply = answer(in.body);
        out.status = reply.status;
        out.set_content(reply.body, "application/json; charset=utf-8");
    });
    server_->http.new_task_queue = [] { return new httplib::ThreadPool(2); };
    port_ = server_->http.bind_to_any_port("127.0.0.1");
    server_->thread = std::thread([this] { server_->http.listen_after_bind(); });
    while (!server_->http.is_running()) {
        std::this_thread::yield();
    }
}

StandInWwise::~StandInWwise() {
    quit();
    ::close(server_->closedSocket);
}

void StandInWwise::quit() {
    if (!server_->thread.joinable()) {
        return;
    }
    server_->http.stop();
    server_->thread.join();

    // Bound but not listening, it refuses connections.
    server_->closedSocket = ::socket(AF_INET, SOCK_STREAM, 0);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* general = reinterpret_cast<sockaddr*>(&address);
    if (::bind(server_->closedSocket, general, size) == 0 &&
        ::getsockname(server_->closedSocket, general, &size) == 0) {
        port_ = ntohs(address.sin_port);
    }
}

StandInWwise::State StandInWwise::state() const {
    const std::scoped_lock lock(mutex_);
    return state_;
}

void StandInWwise::change(const std::function<void(State&)>& edit) {
    const std::scoped_lock lock(mutex_);
    edit(state_);
}

std::vector<json> StandInWwise::callsTo(std::string_view function) const {
    std::vector<json> found;
    for (const Call& call : state().calls) {
        if (call.function == function) {
            found.push_back(call.arguments);
        }
    }
    return found;
}

StandInWwise::Reply StandInWwise::error(const std::string& uri, const std::string& message) {
    return {500, json{{"uri", uri}, {"message", message}, {"details", json::object()}}.dump()};
}

StandInWwise::Reply StandInWwise::answer(const std::string& body) {
    const json request = json::parse(body);
    const Call call{request.at("uri").get<std::string>().substr(std::strlen("ak.wwise.")),
                    request.at("args")};
    const auto violation =
        schemaViolation(year_, call.function, call.arguments, request.at("options"));
    if (!violation.empty()) {
        change([&](State& state) { state.rejections.push_back(violation); });
        return error("ak.wwise.invalid_arguments", violation);
    }
    change([&](State& state) { state.calls.push_back(call); });
    const Fault fault = state().fault;
    if (const auto reply = fault ? fault(call) : std::nullopt) {
        return *reply;
    }
    const std::scoped_lock lock(mutex_);
    return normalReply(year_, state_, call);
}

} // namespace segue::test

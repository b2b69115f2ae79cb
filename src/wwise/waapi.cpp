#include "wwise/waapi.hpp"

#include "base/diagnostics.hpp"
#include "base/environment.hpp"
#include "base/text.hpp"

#include <fmt/format.h>
#include <httplib.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <thread>

namespace segue::wwise {
namespace {

constexpr const char* checkThePort = "in Wwise, look up WAAPI's HTTP port under Project > User "
                                     "Preferences, and give Segue that port";

std::string textAt(const nlohmann::json& object, const char* key) {
    return object.contains(key) && object[key].is_string() ? object[key].get<std::string>() : "";
}

/// Enough of an error page to recognise it by, on one line.
std::string excerpt(std::string_view body) {
    std::string text(trim(body).substr(0, 120));
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c > '~'; }, ' ');
    return text;
}

httplib::Response post(const Endpoint& endpoint, const std::string& uri, const std::string& call) {
    const int port = endpoint.port;
    httplib::Client client("127.0.0.1", port);
    client.set_tcp_nodelay(true);
    client.set_connection_timeout(std::chrono::seconds(1));
    client.set_read_timeout(endpoint.patience);
    client.set_write_timeout(endpoint.patience);

    const httplib::Result result = client.Post("/waapi", call, "application/json");
    if (result.error() == httplib::Error::Connection ||
        result.error() == httplib::Error::ConnectionTimeout) {
        throw Error({.kind = DiagnosticKind::wwiseUnreachable,
                     .message = fmt::format(
                         "nothing listens on port {}: Wwise is not running, or WAAPI is off", port),
                     .cure = "start Wwise and turn on Enable Wwise Authoring API under Project > "
                             "User Preferences; if its HTTP port differs, give Segue that port",
                     .options = {"wwise=PORT"}});
    }
    if (!result) {
        throw Error({.kind = DiagnosticKind::wwiseSilent,
                     .message = fmt::format("port {} gave no answer to {}: Wwise is busy, or "
                                            "another program holds that port",
                                            port, uri),
                     .cure = std::string("try again, or ") + checkThePort});
    }
    return *result;
}

nlohmann::json interpret(const httplib::Response& reply, int port, const std::string& uri) {
    auto body = nlohmann::json::parse(reply.body, nullptr, false);
    // A function without a result may answer with no body at all.
    if (reply.status == 200 && (body.is_object() || body.is_null() || reply.body.empty())) {
        return body.is_object() ? body : nlohmann::json::object();
    }
    const auto errorUri = textAt(body, "uri");
    if (errorUri == "ak.wwise.locked") {
        throw Error({.kind = DiagnosticKind::wwiseLocked,
                     .message = "Wwise is waiting on a dialog, or is loading a project",
                     .cure = "close the dialog in Wwise, and try again"});
    }
    if (!errorUri.empty()) {
        throw Error({.kind = DiagnosticKind::wwiseRefused,
                     .message = fmt::format("Wwise refused {}: {} ({})", uri,
                                            textAt(body, "message"), errorUri),
                     .cure = "see the Logs view in Wwise"});
    }
    throw Error(
        {.kind = DiagnosticKind::wwiseGarbled,
         .message = fmt::format("port {} answered {} with HTTP {} and \"{}\", which is no "
                                "WAAPI answer",
                                port, uri, reply.status, excerpt(reply.body)),
         .cure = std::string(checkThePort) + "; check there too that 127.0.0.1 is allowed"});
}

} // namespace

int parsePort(const std::string& text) {
    const auto port = parseNumber(text);
    if (!port || *port < 1 || *port > 65535 || *port != std::floor(*port)) {
        throw Error({.kind = DiagnosticKind::usage,
                     .message = fmt::format("\"{}\" is not a port", text),
                     .cure = "give WAAPI's HTTP port, a number from 1 to 65535"});
    }
    return static_cast<int>(*port);
}

int defaultPort() {
    return parsePort(environmentVariable("SEGUE_WAAPI_PORT").value_or("8090"));
}

nlohmann::json callWaapi(const Endpoint& endpoint, const std::string& function,
                         const nlohmann::json& arguments, const nlohmann::json& options) {
    const auto uri = "ak.wwise." + function;
    const auto orEmpty = [](const nlohmann::json& value) {
        return value.is_null() ? nlohmann::json::object() : value;
    };
    const nlohmann::json call{
        {"uri", uri}, {"args", orEmpty(arguments)}, {"options", orEmpty(options)}};
    const auto text = call.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);

    const auto giveUp = std::chrono::steady_clock::now() + endpoint.lockPatience;
    for (;;) {
        try {
            return interpret(post(endpoint, uri, text), endpoint.port, uri);
        } catch (const Error& error) {
            // Only a locked call is known not to have run, so only that one is safe to repeat.
            if (error.diagnostic.kind != DiagnosticKind::wwiseLocked ||
                std::chrono::steady_clock::now() >= giveUp) {
                throw;
            }
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
}

} // namespace segue::wwise

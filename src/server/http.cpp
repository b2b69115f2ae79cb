#include "server/http.hpp"

#include "base/diagnostics.hpp"

#include <fmt/format.h>
#include <httplib.h>

#include <thread>

namespace segue::server {
namespace {

constexpr const char* loopback = "127.0.0.1";
/// A browser keeps six connections open, and each holds a thread.
constexpr std::size_t connectionThreads = 24;
constexpr std::size_t longestBody = std::size_t{4} << 20;
/// The library matches paths with std::regex, which recurses for each character.
constexpr std::size_t longestPath = 256;

/// The library's own options let a second server take the same port.
void holdPortAlone(socket_t socket) {
    const int yes = 1;
#ifdef _WIN32
    const int option = SO_EXCLUSIVEADDRUSE;
#else
    const int option = SO_REUSEADDR;
#endif
    setsockopt(socket, SOL_SOCKET, option, reinterpret_cast<const char*>(&yes), sizeof yes);
}

Request toRequest(const httplib::Request& from) {
    Request request{.method = from.method == "HEAD" ? "GET" : from.method,
                    .path = from.path,
                    .query = {from.params.begin(), from.params.end()},
                    .host = from.get_header_value("Host"),
                    .body = from.body};
    if (from.has_header("Origin")) {
        request.origin = from.get_header_value("Origin");
    }
    return request;
}

/// Through a provider, because the library would compress a plain body, and that takes far longer
/// than the loopback needs to carry it.
void sendReply(Reply reply, httplib::Response& response) {
    response.status = reply.status;
    if (reply.body.empty()) {
        return;
    }
    const auto body = std::make_shared<const std::string>(std::move(reply.body));
    response.set_content_provider(
        body->size(), reply.type,
        [body](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
            return sink.write(body->data() + offset, length);
        });
}

httplib::Server::HandlerResponse screen(const httplib::Request& request,
                                        httplib::Response& response) {
    // Every reply is whole. The library does not keep a range inside the body, and offers no other
    // way to ignore one.
    const_cast<httplib::Request&>(request).ranges.clear();
    if (request.path.size() <= longestPath) {
        return httplib::Server::HandlerResponse::Unhandled;
    }
    response.status = 414;
    return httplib::Server::HandlerResponse::Handled;
}

} // namespace

struct HttpServer::State {
    httplib::Server server;
    int port = 0;
    std::thread listener;
    std::atomic<bool> listenerEnded = false;
};

HttpServer::HttpServer(int port) : state_(std::make_unique<State>()) {
    httplib::Server& server = state_->server;
    server.new_task_queue = [] { return new httplib::ThreadPool(connectionThreads); };
    server.set_socket_options(holdPortAlone)
        .set_tcp_nodelay(true)
        .set_payload_max_length(longestBody)
        .set_keep_alive_max_count(10'000)
        // An idle connection delays the exit by this many seconds.
        .set_keep_alive_timeout(1)
        .set_pre_routing_handler(screen)
        .set_default_headers({{"Cache-Control", "no-store"},
                              {"Content-Security-Policy", "frame-ancestors 'none'"},
                              {"Cross-Origin-Resource-Policy", "same-origin"},
                              {"Referrer-Policy", "same-origin"},
                              {"X-Content-Type-Options", "nosniff"}});
    if (port == 0) {
        state_->port = server.bind_to_any_port(loopback);
    } else if (server.bind_to_port(loopback, port)) {
        state_->port = port;
    }
    if (state_->port <= 0) {
        throw Error({.kind = DiagnosticKind::port,
                     .message = fmt::format("cannot listen on port {} of {}", port, loopback),
                     .cure = "choose another port, or none for a free one",
                     .options = {"port"}});
    }
}

HttpServer::~HttpServer() {
    if (!state_->listener.joinable()) {
        // The library closes its socket only on being stopped.
        start([](const Request&) { return Reply{.status = 503}; });
    }
    // Stopping has no effect until it runs.
    while (!state_->server.is_running() && !state_->listenerEnded) {
        std::this_thread::yield();
    }
    state_->server.stop();
    state_->listener.join();
}

int HttpServer::port() const {
    return state_->port;
}

void HttpServer::start(Handler handler) {
    const auto answer = [handler = std::move(handler)](const httplib::Request& request,
                                                       httplib::Response& response) {
        sendReply(handler(toRequest(request)), response);
    };
    state_->server.Get(".*", answer).Post(".*", answer);
    state_->listener = std::thread([&state = *state_] {
        state.server.listen_after_bind();
        state.listenerEnded = true;
    });
}

std::optional<Reply> askLoopback(int port, const Request& request) {
    httplib::Client client(loopback, port);
    client.set_connection_timeout(2);
    client.set_read_timeout(60);
    httplib::Headers headers;
    if (!request.host.empty()) {
        headers.emplace("Host", request.host);
    }
    if (request.origin) {
        headers.emplace("Origin", *request.origin);
    }
    const httplib::Result result =
        request.method == "POST"
            ? client.Post(request.path, headers, request.body, "application/json")
            : client.Get(request.path, headers);
    if (!result) {
        return std::nullopt;
    }
    return Reply{result->status, result->get_header_value("Content-Type"), result->body};
}

} // namespace segue::server

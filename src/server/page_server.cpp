#include "server/page_server.hpp"

#include "reports/page/assets.hpp"
#include "server/guard.hpp"
#include "server/routes/routes.hpp"

#include <fmt/format.h>

namespace segue::server {

struct PageServer::State {
    explicit State(int port) : http(port), guard(http->port()) {}

    Reply answer(const Request& request) {
        const std::optional<std::string> path = guard.admit(request);
        if (!path) {
            return {403, "text/plain; charset=utf-8",
                    "Open the address that `segue ui` printed. It changes with each run.\n"};
        }
        if (request.method == "GET" && path->empty()) {
            return {200, "text/html; charset=utf-8", std::string(assets::page())};
        }
        return route(page, *path, request);
    }

    PageState page;
    std::optional<HttpServer> http;
    Guard guard;
};

PageServer::PageServer(int port) : state_(std::make_unique<State>(port)) {
    state_->http->start([this](const Request& request) { return state_->answer(request); });
}

PageServer::~PageServer() {
    state_->page.tasks.cancelAll();
    state_->page.revisions.close();
    // Its threads use all the rest.
    state_->http.reset();
}

int PageServer::port() const {
    return state_->http->port();
}

const std::string& PageServer::root() const {
    return state_->guard.root();
}

std::string PageServer::url() const {
    return pageUrl(port(), root());
}

std::vector<Diagnostic> PageServer::show(const Opening& opening) {
    return state_->page.show(opening).notes;
}

std::chrono::steady_clock::duration PageServer::sinceLastPage() const {
    return state_->page.renders.isBusy() ? std::chrono::steady_clock::duration{}
                                         : state_->page.revisions.sinceLastReader();
}

std::string pageUrl(int port, std::string_view root) {
    return fmt::format("http://127.0.0.1:{}{}", port, root);
}

} // namespace segue::server

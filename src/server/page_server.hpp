#pragma once

#include "app/script/script.hpp"
#include "app/source.hpp"

#include <chrono>

namespace segue::server {

/// What a command line asks the page to show.
struct Opening {
    /// Empty leaves the choice to the user.
    std::filesystem::path source;
    SourceOptions sourceOptions;
    /// As typed.
    std::vector<std::string> targets;
    Script script;
    /// Starts a check of the targets.
    bool check = false;
    /// Where renders go. Empty is the current folder.
    std::filesystem::path outputFolder;
    /// Empty is segue-baseline.json beside the source.
    std::filesystem::path baseline;
    /// WAAPI's. Without it, Wwise is never called.
    std::optional<int> wwisePort;
};

/// Serves the page on 127.0.0.1 for as long as it lives. docs/routes.md lists its routes.
class PageServer {
public:
    /// 0 is a free port. Throws Error.
    explicit PageServer(int port = 0);
    /// Cancels the work in hand.
    ~PageServer();
    PageServer(const PageServer&) = delete;
    PageServer& operator=(const PageServer&) = delete;

    int port() const;
    /// "/TOKEN/".
    const std::string& root() const;
    std::string url() const;

    /// Returns the notes on how the targets were chosen. Throws Error for a source that cannot be
    /// read and for an unknown target.
    std::vector<Diagnostic> show(const Opening& opening);

    /// An open page is heard from several times a minute. It is 0 while renders are queued.
    std::chrono::steady_clock::duration sinceLastPage() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

std::string pageUrl(int port, std::string_view root);

} // namespace segue::server

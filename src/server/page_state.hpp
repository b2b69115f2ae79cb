#pragma once

#include "server/page_server.hpp"
#include "server/review.hpp"
#include "server/take_shelf.hpp"
#include "server/tasks.hpp"
#include "server/workspace.hpp"

namespace segue::server {

/// All that one server keeps between requests. Any thread may use it.
class PageState {
public:
    /// The last Opening, with its targets found.
    struct Shown {
        Opening opening;
        std::vector<Target> targets;
        std::vector<Diagnostic> notes;
        /// Counts them, so that a page acts on each once.
        int serial = 0;
        /// Of the news that tells of it.
        Revisions::Revision revision = 0;
    };

    /// Throws Error.
    Shown show(const Opening& opening);
    Shown shown() const;

    /// Throws Error if no source is open.
    std::filesystem::path baselineFile() const;

    Revisions revisions;
    Tasks tasks{revisions};
    TakeShelf takes;
    Review review;
    Workspace workspace{revisions, [this](const FileNames& saved) { takes.noteSaved(saved); }};

private:
    mutable std::mutex mutex_;
    Shown shown_;
};

} // namespace segue::server

#pragma once

#include "reports/json.hpp"
#include "server/open_loop_editor.hpp"
#include "server/page_server.hpp"
#include "server/render_queue.hpp"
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
        /// Tells it from those of other runs too.
        std::string id;
        /// The opening's, or the one that the source was last opened with. Empty is the usual one.
        std::filesystem::path baseline;
        /// Of the news that tells of it.
        Revisions::Revision revision = 0;
    };

    /// Throws Error, and then changes nothing.
    Shown show(const Opening& opening);
    /// For a source that is chosen on the page, to which the command line's settings still apply.
    void open(const std::filesystem::path& source);
    Shown shown() const;
    /// Taken together, since one source's targets and script mean nothing in another.
    std::pair<Shown, Workspace::Status> shownWithSource() const;

    /// Throws Error if no source is open.
    std::filesystem::path baselineFile() const;
    /// For the source as it is now. Throws Error.
    Review::Request checkRequest(const Json& targets) const;

    Revisions revisions;
    Tasks tasks{revisions};
    RenderQueue renders{revisions, tasks};
    TakeShelf takes;
    Review review{revisions};
    OpenLoopEditor loopEditor;
    Workspace workspace{revisions, [this](const FileNames& saved) { takes.noteSaved(saved); }};

private:
    enum class Chooser { commandLine, page };
    Shown show(const Opening& opening, Chooser chooser);

    /// Held while a source is opened.
    mutable std::mutex mutex_;
    Shown shown_;
};

} // namespace segue::server

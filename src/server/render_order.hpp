#pragma once

#include "app/rendering/request.hpp"
#include "app/script/command_line.hpp"
#include "app/script/fitting.hpp"
#include "reports/json.hpp"

namespace segue::server {

/// The part of a request that says how some targets play and are written.
struct Order {
    Job job;
    /// All but the script, as they were given, and with absolute paths.
    std::vector<GivenOption> options;
    std::vector<LeftOut> leftOut;
};

/// Reads `script`, `options` and `onlyFor`. Throws as the functions of requests.hpp do.
Order orderFrom(const Source& source, const Json& arguments);

/// What the Render button would do.
struct RenderOrder {
    std::shared_ptr<const Source> source;
    Batch batch;
    bool opensResult = false;
    std::string title;
    /// It writes the same files.
    std::string command;
    std::vector<LeftOut> leftOut;
};

/// Also reads `targets`, `extension`, `folder`, `name` and `open`.
RenderOrder renderOrderFrom(std::shared_ptr<const Source> source, const Json& arguments,
                            const std::filesystem::path& usualFolder);

struct Delivery {
    std::vector<JobResult> results;
    std::vector<Diagnostic> diagnostics;
};

/// Writes the files, and opens them if it was asked to. Throws Error if it is cancelled.
Delivery deliver(RenderOrder order, const Progress& progress);

} // namespace segue::server

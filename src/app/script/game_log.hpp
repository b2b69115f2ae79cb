#pragma once

#include "app/script/script.hpp"

namespace segue {

struct LogRow {
    int line = 0;
    /// On the log's own clock.
    Milliseconds at;
    Change change;
};

/// Rows of time, name and value, as docs/delivery.md describes them, by time. `file` is for
/// messages. Throws Error, with the line, for any row that it cannot read.
std::vector<LogRow> parseGameLog(std::string_view text, const std::filesystem::path& file,
                                 std::optional<double> framesPerSecond);

} // namespace segue

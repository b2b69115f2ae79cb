#include "app/planning/follow_log.hpp"

#include "app/script/game_log.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "sequencer/reach.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

/// The log's time at which the render starts.
Milliseconds startOfLog(std::span<const LogRow> rows, const PlanOptions& options,
                        Diagnostics& diagnostics) {
    if (options.logOffset) {
        return options.logOffset->time(options.framesPerSecond);
    }
    // Timecode starts at an hour by custom, and a time of day or a date is later still.
    if (rows.front().at < fromSeconds(3600)) {
        return {};
    }
    diagnostics.add({.severity = Severity::note,
                     .kind = DiagnosticKind::logStart,
                     .message = "its times are a clock's, so the render starts at its first row",
                     .file = toUtf8(options.log),
                     .cure = "give the time at which to start",
                     .options = {"log-offset"}});
    return rows.front().at;
}

/// Nothing for a name or a value that the source lacks. Games log an event with a game object or a
/// count beside it, which `row` then loses.
std::optional<Action> bindRow(const NameIndex& names, LogRow& row,
                              const std::filesystem::path& log) {
    for (const Change& change : {row.change, Change{row.change.name}}) {
        try {
            Diagnostics toldLater;
            Action action = bindChange(names, change, {}, toldLater).front();
            // Games also log the names of levels and the like, which an object may happen to share.
            if (action.type != Action::Type::play) {
                row.change = change;
                return action;
            }
        } catch (Error& error) {
            if (error.diagnostic.kind != DiagnosticKind::unknownName &&
                error.diagnostic.kind != DiagnosticKind::ambiguousName && change == row.change) {
                error.diagnostic.file = toUtf8(log);
                error.diagnostic.line = row.line;
                throw;
            }
        }
    }
    return std::nullopt;
}

bool startsTarget(const Score& score, const Action& action, const Target& target) {
    if (action.type != Action::Type::postEvent) {
        return false;
    }
    return target.type == ObjectType::event
               ? action.target == target.identity.id
               : std::ranges::count(nodesPlayedBy(score, action.target), target.identity.id) > 0;
}

} // namespace

void followLog(Programme& programme, const PlanOptions& options, Diagnostics& diagnostics) {
    std::vector<LogRow> rows =
        parseGameLog(readFile(options.log), options.log, options.framesPerSecond);
    const Milliseconds start = startOfLog(rows, options, diagnostics);
    Script& script = programme.script;
    std::set<std::string> unknown;
    std::set<std::string> known;
    std::size_t missed = 0;
    for (LogRow& row : rows) {
        const std::optional<Action> action = bindRow(programme.source->names(), row, options.log);
        if (!action) {
            unknown.insert(known.contains(row.change.name) ||
                                   !parseNumber(row.change.value.value_or("0"))
                               ? formatChange(row.change)
                               : row.change.name);
            continue;
        }
        known.insert(row.change.name);
        const bool startsIt = startsTarget(programme.source->score(), *action, *programme.target);
        if (row.at < start && !row.change.value) {
            missed += startsIt ? 0 : 1;
            continue;
        }
        programme.isStartedByScript = programme.isStartedByScript || startsIt;
        script.at.push_back({std::max(row.at - start, Milliseconds{}), row.change});
        refusePastDurationLimit(script.at.back().at, fmt::format("line {} of the log", row.line));
    }
    const auto warn = [&](DiagnosticKind kind, std::string message) {
        diagnostics.add({.severity = Severity::warning,
                         .kind = kind,
                         .message = std::move(message),
                         .file = toUtf8(options.log)});
    };
    if (!unknown.empty()) {
        warn(DiagnosticKind::unknownName,
             fmt::format("skipped what the source does not have: {}", fmt::join(unknown, ", ")));
    }
    if (missed > 0) {
        warn(DiagnosticKind::logStart,
             fmt::format("skipped {} from before the start", counted(missed, "event")));
    }
    if (!script.length && !script.loops && !options.loop) {
        script.length =
            std::max(rows.back().at - start - script.from, Milliseconds{}) + fromSeconds(10);
    }
}

} // namespace segue

#include "base/files.hpp"
#include "cli/common_options.hpp"
#include "cli/terminal.hpp"
#include "reports/reports.hpp"

#include <fmt/format.h>

namespace segue::cli {
namespace {

using DiffRow = std::vector<Table::Cell>;

Table::Cell cellOf(ChangeKind kind) {
    const Style ifPaired = kind == ChangeKind::added ? Style::green : Style::red;
    return {std::string(nameOf(kind)), kind == ChangeKind::changed ? Style::yellow : ifPaired};
}

void printDiffSection(const std::string& heading, std::vector<DiffRow> rows, bool all) {
    constexpr std::size_t mostRows = 20;
    if (rows.empty()) {
        return;
    }
    const std::size_t shown = all ? rows.size() : std::min(rows.size(), mostRows);
    Table table;
    for (DiffRow& row : std::span(rows).first(shown)) {
        table.add(std::move(row));
    }
    print(fmt::format("{}\n{}", styled(heading, Style::bold), table.format()));
    print(shown < rows.size()
              ? fmt::format("  and {} more; --all lists them\n\n", rows.size() - shown)
              : "\n");
}

/// Seams that differ only in their exit point or sub-tracks share a row.
std::vector<DiffRow> seamRows(const SourceDifference& difference, bool all) {
    std::map<std::pair<ChangeKind, std::string_view>, std::vector<const SeamChange*>> families;
    for (const SeamChange& change : difference.seams) {
        families[{change.kind, all ? change.seam.key : change.seam.family}].push_back(&change);
    }
    const auto amountOf = [](const SeamChange* change) { return change->difference.value; };
    std::vector<std::pair<const SeamChange*, std::size_t>> worst;
    worst.reserve(families.size());
    for (const auto& [family, changes] : families) {
        worst.emplace_back(std::ranges::max(changes, {}, amountOf), changes.size());
    }
    std::ranges::stable_sort(worst, std::greater{}, [&](auto one) { return amountOf(one.first); });
    std::vector<DiffRow> rows;
    rows.reserve(worst.size());
    for (const auto& [change, count] : worst) {
        rows.push_back(
            {cellOf(change->kind),
             {change->description + (count > 1 ? fmt::format(", and {} like it", count - 1) : "")},
             {change->kind == ChangeKind::changed
                  ? fmt::format("difference at {:+.0f} dB", amountOf(change))
                  : "",
              Style::dim}});
    }
    return rows;
}

void printDifference(const SourceDifference& difference, bool all) {
    std::vector<DiffRow> objects;
    objects.reserve(difference.objects.size());
    for (const ObjectChange& change : difference.objects) {
        objects.push_back({cellOf(change.kind),
                           {std::string(change.typeName), Style::dim},
                           {change.identity.name},
                           {fmt::format("{}", fmt::join(change.aspects, "; "))}});
    }
    std::vector<DiffRow> targets;
    targets.reserve(difference.targets.size());
    for (const auto& [target, because] : difference.targets) {
        targets.push_back(
            {{std::string(nameOf(target.type)), Style::dim},
             {target.identity.name},
             {because == target.identity.name ? "" : "through " + because, Style::dim}});
    }
    printDiffSection("Edits", std::move(objects), all);
    printDiffSection("Targets that they reach", std::move(targets), all);
    printDiffSection("Seams", seamRows(difference, all), all);
    const auto seamsThat = [&](ChangeKind kind) {
        return static_cast<std::size_t>(
            std::ranges::count(difference.seams, kind, &SeamChange::kind));
    };
    print(difference.empty()
              ? fmt::format("No change in any target, or in {}.\n",
                            counted(difference.sharedSeams, "seam"))
              : fmt::format("{} and {} of {} changed; {} added and {} removed.\n",
                            counted(difference.targets.size(), "target"),
                            seamsThat(ChangeKind::changed), counted(difference.sharedSeams, "seam"),
                            counted(seamsThat(ChangeKind::added), "seam"),
                            seamsThat(ChangeKind::removed)));
}

void printDifference(const FileDifference& difference, bool all) {
    const auto time = [&](auto frames) {
        return formatTime(toMilliseconds(frames, difference.rate));
    };
    const AudioDifference& audio = difference.audio;
    if (const auto offset = difference.offset.count; offset != 0) {
        print(fmt::format("Aligned: NEW is {} ({}) {}.\n",
                          counted(static_cast<std::size_t>(std::abs(offset)), "frame"),
                          time(Frames{std::abs(offset)}), offset > 0 ? "later" : "earlier"));
    }
    if (difference.olderLength != difference.newerLength) {
        print(fmt::format("OLD lasts {} and NEW {}.\n", time(difference.olderLength),
                          time(difference.newerLength)));
    }
    if (std::abs(audio.gain.value) >= 0.05) {
        print(fmt::format("NEW is {:.2f} dB {} overall.\n", std::abs(audio.gain.value),
                          audio.gain.value > 0 ? "louder" : "quieter"));
    }
    std::vector<DiffRow> rows;
    for (std::size_t at = 0; at < audio.partings.size(); ++at) {
        const auto& [range, level, relative] = audio.partings[at];
        const std::string& marker = difference.markers[at];
        rows.push_back({{fmt::format("{} to {}", time(range.begin), time(range.end))},
                        {fmt::format("frame {}", range.begin.index), Style::dim},
                        {fmt::format("{:.1f} dBFS, {:+.1f} dB against the music", level.value,
                                     relative.value)},
                        {marker.empty() ? "" : "after " + marker, Style::dim}});
    }
    printDiffSection("Where they part, in OLD's time", std::move(rows), all);
    if (audio.peak == silence) {
        print("The same, sample for sample.\n");
        return;
    }
    print(fmt::format("{}: the difference is at {:.1f} dB overall, and peaks at {:.1f} dBFS.\n",
                      audio.partings.empty()
                          ? "The same within the tolerance"
                          : "Different in " + counted(audio.partings.size(), "place"),
                      audio.residual.value, audio.peak.value));
}

ExitStatus runDiff(const Arguments& arguments) {
    Options options = readOptions(arguments);
    options.diff.output = arguments.path("--output").value_or("");
    const Source older(*arguments.path("OLD"), options.source);
    const Source newer(*arguments.path("NEW"), options.source);
    for (const char* option : {"--output", "--offset", "--tolerance"}) {
        if (arguments.has(option) && older.kind() != SourceKind::audioFile) {
            throw usageError(fmt::format("{} is for two audio files", option),
                             "render a target from each source, and compare the two files");
        }
    }
    const DiffResult result = compare(older, newer, options.diff);
    const ExitStatus status = report(result.diagnostics);
    if (arguments.has("--json")) {
        print(diffJson(result));
    } else {
        std::visit(
            [&](const auto& difference) { printDifference(difference, arguments.has("--all")); },
            result.difference);
    }
    return !result.isSame && arguments.has("--exit-code") ? ExitStatus::somethingWrong : status;
}

} // namespace

Command diffCommand() {
    return {
        .name = "diff",
        .summary = "Show what changed to the ear, between two sources or two audio files",
        .operands = {{.name = "OLD",
                      .help = "A project, banks, a scene or an audio file",
                      .completion = Completion::file},
                     {.name = "NEW",
                      .help = "What to compare it with",
                      .completion = Completion::file}},
        .options = concat(
            {{{.name = "--all", .help = "List every change, however many"},
              {.name = "--exit-code", .help = "Exit with 1 if they differ"},
              {.name = "--output",
               .letter = 'o',
               .values = "FILE",
               .help = "Write the difference of two audio files, with a marker where they part",
               .completion = Completion::file},
              {.name = "--offset",
               .values = "SECONDS",
               .help = "How much later the audio comes in NEW (default: found by aligning them)"},
              {.name = "--tolerance",
               .values = "DB",
               .help = "Ignore differences below this level, relative to the audio (default: -40)"},
              jsonOption()},
             sourceOptions()}),
        .examples = {{"diff ../main/Game.wproj Game.wproj", "What a branch changes"},
                     {"diff Game.wproj GeneratedSoundBanks/Windows", "Whether the banks are stale"},
                     {"diff render.wav capture.wav -o difference.wav",
                      "Where a render and a capture from Wwise part"}},
        .run = runDiff};
}

} // namespace segue::cli

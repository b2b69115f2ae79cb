#include "cli/commands/check_text.hpp"

#include "cli/terminal.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

namespace segue::cli {
namespace {

/// Of a finding's details, and of what was sampled or not rendered.
constexpr std::size_t shownLines = 6;

Style styleOfFinding(const Finding& finding) {
    if (finding.accepted || finding.severity == Severity::note) {
        return Style::cyan;
    }
    return finding.severity == Severity::error ? Style::red : Style::yellow;
}

std::string labelledLine(std::string_view label, std::string_view text) {
    return text.empty()
               ? ""
               : "  " + styled(fmt::format("{:<9}", label), Style::dim) + printable(text) + "\n";
}

std::string labelledLines(std::string_view label, std::span<const std::string> lines,
                          bool everything) {
    const std::size_t shown = everything || lines.size() == shownLines + 1
                                  ? lines.size()
                                  : std::min(lines.size(), shownLines);
    std::string text;
    for (const std::string& line : lines.first(shown)) {
        text += labelledLine(text.empty() ? label : "", line);
    }
    return shown == lines.size()
               ? text
               : text + labelledLine("", fmt::format("and {} more", lines.size() - shown));
}

/// Where else it shows: the places, if the seams differ only in that.
std::string otherSeamsOf(const CheckReport& report, const Finding& finding) {
    const Seam& worst = report.seams[finding.seams.front()].seam;
    std::vector<std::string_view> names;
    for (const std::size_t index : std::span(finding.seams).subspan(1)) {
        const JudgedSeam& other = report.seams[index];
        const bool byPlace = other.seam.family == worst.family && other.seam.place != worst.place;
        const std::string_view name = byPlace ? other.seam.place : other.title;
        if (names.size() == 3) {
            return fmt::format("{}; and more", fmt::join(names, "; "));
        }
        if (std::ranges::find(names, name) == names.end()) {
            names.push_back(name);
        }
    }
    return fmt::format("{}", fmt::join(names, "; "));
}

std::string findingText(const CheckReport& report, const Finding& finding, bool everything) {
    const std::string_view severity = finding.accepted ? "accepted" : nameOf(finding.severity);
    std::string text = fmt::format(
        "{} {} {}\n",
        styled(fmt::format("{}: {}:", severity, nameOf(finding.kind)), styleOfFinding(finding)),
        styled(finding.message, Style::bold), styled("[" + finding.id() + "]", Style::dim));
    const bool both = !finding.object.empty() && !finding.file.empty();
    text += labelledLine("in", both ? finding.object + " (" + finding.file + ")"
                                    : finding.object + finding.file);
    text += labelledLine("by", finding.rule);
    text += labelledLine("measured", finding.measurement);
    text += labelledLines("", finding.details, everything);
    if (report.isOfSeams(finding)) {
        text += labelledLine("also", otherSeamsOf(report, finding));
    }
    text += labelledLine("cure", finding.cure +
                                     (finding.isCureVerified() ? " (verified by rendering)" : ""));
    return text + labelledLine("hear", finding.command) + "\n";
}

std::string coverageText(const CheckReport& report, bool everything) {
    std::vector<std::string> notRendered;
    notRendered.reserve(report.notRendered.size());
    for (const Diagnostic& feature : report.notRendered) {
        notRendered.push_back(feature.object + ": " + feature.message);
    }
    const std::string lines = labelledLines("sampled", report.coverage.sampled, everything) +
                              labelledLines("unheard", notRendered, everything);
    return lines.empty()
               ? ""
               : styled("coverage of " + report.source, Style::bold) + "\n" + lines + "\n";
}

std::string summaryText(std::span<const CheckReport> reports, bool everything) {
    Coverage total;
    std::map<Severity, std::size_t> counts;
    std::size_t accepted = 0;
    std::size_t flagged = 0;
    for (const CheckReport& report : reports) {
        total.found += report.coverage.found;
        total.judged += report.coverage.judged;
        total.cached += report.coverage.cached;
        total.notJudged += report.coverage.notJudged;
        for (const Finding& finding : report.findings) {
            ++(finding.accepted ? accepted : counts[finding.severity]);
        }
        flagged += static_cast<std::size_t>(
            std::ranges::count_if(report.seams, [](const JudgedSeam& seam) {
                return seam.verdict() >= Verdict::warning;
            }));
    }
    std::string text = fmt::format("Judged {} of {}", total.judged, counted(total.found, "seam"));
    text += reports.size() > 1 ? " in " + counted(reports.size(), "source") : "";
    text +=
        total.cached > 0 ? fmt::format(" ({} unchanged since the last check)", total.cached) : "";
    text += flagged > 0 ? fmt::format("; {} flagged", flagged) : "";
    text += total.notJudged > 0 ? fmt::format("; {} not judged, for lack of audio", total.notJudged)
                                : "";

    std::string tally = counted(counts[Severity::error], "error") + ", " +
                        counted(counts[Severity::warning], "warning");
    const std::size_t notes = counts[Severity::note];
    tally += notes > 0 ? ", " + counted(notes, "note") : "";
    tally += accepted > 0 ? fmt::format(", {} accepted", accepted) : "";
    Style style = counts[Severity::warning] > 0 ? Style::yellow : Style::green;
    style = counts[Severity::error] > 0 ? Style::red : style;
    const bool hides = !everything && notes + accepted > 0;
    return text + ".\n" + styled(tally + ".", style) +
           (hides ? " --verbose shows them all.\n" : "\n");
}

} // namespace

std::string checkText(std::span<const CheckReport> reports, bool everything) {
    std::vector<std::pair<const CheckReport*, const Finding*>> shown;
    for (const CheckReport& report : reports) {
        for (const Finding& finding : report.findings) {
            if (everything || (!finding.accepted && finding.severity != Severity::note)) {
                shown.emplace_back(&report, &finding);
            }
        }
    }
    std::ranges::stable_sort(shown, std::greater{}, [](const auto& entry) {
        return std::tuple(!entry.second->accepted, entry.second->severity,
                          entry.second->audibility);
    });
    std::string text;
    for (const auto& [report, finding] : shown) {
        text += findingText(*report, *finding, everything);
    }
    for (const CheckReport& report : reports) {
        text += coverageText(report, everything);
    }
    return text + summaryText(reports, everything);
}

} // namespace segue::cli

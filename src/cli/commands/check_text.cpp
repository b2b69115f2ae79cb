#include "cli/commands/check_text.hpp"

#include "cli/terminal.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

namespace segue::cli {
namespace {

/// Of a finding's details, and of what was sampled or not rendered.
constexpr std::size_t shownLines = 2;
/// Without --verbose, so that the output fits a screen or two: findings in full, and then on a line
/// each.
constexpr std::size_t shownInFull = 8;
constexpr std::size_t shownAtAll = 24;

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

std::string cureOf(const Finding& finding) {
    if (finding.edits.empty() || finding.severity == Severity::note) {
        return finding.cure;
    }
    return fmt::format("{} ({})", finding.cure,
                       finding.isCureVerified() ? "verified" : "advice only: " + finding.doubt);
}

std::string findingText(const CheckReport& report, const Finding& finding, bool everything) {
    const bool both = !finding.object.empty() && !finding.file.empty();
    const std::string file =
        both && !everything ? toUtf8(toPath(finding.file).filename()) : finding.file;
    std::string text =
        headlineOf(finding) +
        labelledLine("in", both ? finding.object + " (" + file + ")" : finding.object + file);
    text += labelledLine("by", everything || finding.message.find(finding.rule) == std::string::npos
                                   ? finding.rule
                                   : "");
    std::string now = finding.value.empty() ? "" : finding.property + ": " + finding.value;
    now += finding.spoilt > 0 && (finding.spoilt > 1 || !now.empty())
               ? (now.empty() ? "spoils " : "; spoils ") + counted(finding.spoilt, "seam")
               : "";
    text += labelledLine("now", now) + labelledLine("measured", finding.measurement);
    text += labelledLines("", finding.details, everything);
    if (everything && report.isOfSeams(finding)) {
        text += labelledLine("also", otherSeamsOf(report, finding));
    }
    return text + labelledLine("cure", cureOf(finding)) + labelledLine("hear", finding.command) +
           "\n";
}

std::string limitsText(std::span<const CheckReport> reports, bool everything) {
    std::vector<std::string> sampled;
    std::vector<std::string> unplayed;
    std::vector<std::string> unheard;
    for (const CheckReport& report : reports) {
        const std::string source = reports.size() > 1 ? report.source + ": " : "";
        const auto named = [&](const std::string& line) { return source + line; };
        std::ranges::transform(report.coverage.sampled, std::back_inserter(sampled), named);
        std::ranges::transform(report.coverage.unplayed, std::back_inserter(unplayed), named);
        for (const Diagnostic& feature : report.notRendered) {
            unheard.push_back(named(feature.object + ": " + feature.message));
        }
    }
    return labelledLines("unplayed", unplayed, everything) +
           labelledLines("unheard", unheard, everything) +
           labelledLines("sampled", sampled, everything);
}

std::string loudnessText(const CheckReport& report) {
    Table table;
    table.add({{"in", Style::dim},
               {"segment", Style::dim},
               {"LUFS", Style::dim},
               {"from siblings", Style::dim},
               {"volume", Style::dim}});
    for (const SegmentLoudness& row : report.loudness) {
        table.add({{row.parent.name},
                   {row.object.name},
                   {fmt::format("{:.1f}", row.loudness.value)},
                   {row.fromSiblings ? fmt::format("{:+.1f}", row.fromSiblings->value) : ""},
                   {fmt::format("{:g} dB", row.volume.value)}});
    }
    return report.loudness.empty()
               ? ""
               : styled("loudness in " + report.source, Style::bold) + "\n" + table.format() + "\n";
}

std::string coverageText(std::span<const CheckReport> reports) {
    Coverage total;
    std::size_t flagged = 0;
    for (const CheckReport& report : reports) {
        total.found += report.coverage.found;
        total.judged += report.coverage.judged;
        total.cached += report.coverage.cached;
        total.notJudged += report.coverage.notJudged;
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
    return styled(text + ".", Style::bold) + "\n";
}

} // namespace

std::string headlineOf(const Finding& finding) {
    const std::string_view severity = finding.ignored    ? "ignored"
                                      : finding.accepted ? "accepted"
                                                         : nameOf(finding.severity);
    return fmt::format(
        "{} {} {}\n",
        styled(fmt::format("{}: {}:", severity, nameOf(finding.kind)), styleOfFinding(finding)),
        styled(finding.message, Style::bold), styled("[" + finding.id() + "]", Style::dim));
}

std::string tallyText(std::span<const CheckReport> reports) {
    std::map<Severity, std::size_t> counts;
    std::size_t accepted = 0;
    for (const CheckReport& report : reports) {
        for (const Finding& finding : report.findings) {
            ++(finding.accepted ? accepted : counts[finding.severity]);
        }
    }
    std::string tally = counted(counts[Severity::error], "error") + ", " +
                        counted(counts[Severity::warning], "warning");
    tally += counts[Severity::note] > 0 ? ", " + counted(counts[Severity::note], "note") : "";
    tally += accepted > 0 ? fmt::format(", {} accepted", accepted) : "";
    const Style style = counts[Severity::warning] > 0 ? Style::yellow : Style::green;
    return styled(tally + ".", counts[Severity::error] > 0 ? Style::red : style);
}

std::string checkText(std::span<const CheckReport> reports, CheckDetail detail) {
    std::vector<std::pair<const CheckReport*, const Finding*>> shown;
    std::size_t all = 0;
    for (const CheckReport& report : reports) {
        all += report.findings.size();
        for (const Finding& finding : report.findings) {
            if (detail.everything || finding.needsWork()) {
                shown.emplace_back(&report, &finding);
            }
        }
    }
    std::ranges::stable_sort(shown, std::greater{}, [](const auto& entry) {
        return std::tuple(!entry.second->accepted, entry.second->severity, entry.second->weight);
    });
    shown.resize(detail.everything ? shown.size() : std::min(shown.size(), shownAtAll));
    std::string text = coverageText(reports) + limitsText(reports, detail.everything) + "\n";
    for (std::size_t at = 0; at < shown.size(); ++at) {
        const bool isInFull = detail.everything || at < shownInFull;
        text += isInFull ? findingText(*shown[at].first, *shown[at].second, detail.everything)
                         : headlineOf(*shown[at].second) + (at + 1 == shown.size() ? "\n" : "");
    }
    for (const CheckReport& report : reports) {
        text += detail.everything || detail.loudness ? loudnessText(report) : "";
    }
    const bool hides = !detail.everything && (all > shown.size() || shown.size() > shownInFull);
    return text + tallyText(reports) + (hides ? " --verbose shows them all.\n" : "\n");
}

} // namespace segue::cli

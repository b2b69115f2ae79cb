#include "reports/page/page_json.hpp"

#include "app/checking/baseline.hpp"
#include "app/fixing/fixing.hpp"
#include "app/listening/cure.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace segue {
namespace {

/// A finding lists this many of its seams. Its matrix has them all.
constexpr std::size_t seamsPerFinding = 64;

bool isBetweenTargets(const Seam& seam) {
    return seam.fromTarget != 0 || seam.toTarget != 0;
}

/// An owner has one matrix for each of these, since each has other things on its axes.
std::string_view topicOf(const Seam& seam) {
    switch (seam.kind) {
    case Seam::Kind::stinger:
        return "stingers";
    case Seam::Kind::trackSwitch:
    case Seam::Kind::clipEdge:
    case Seam::Kind::clipRepeat:
        return "clips";
    case Seam::Kind::marker:
    case Seam::Kind::soundLoop:
    case Seam::Kind::soundStep:
        return "sounds";
    default:
        return isBetweenTargets(seam) ? "transitions" : "steps";
    }
}

std::string matrixIdOf(const Seam& seam) {
    return fmt::format("{}-{}", topicOf(seam), seam.owner);
}

/// As Verdict's names, and "accepted" where the baseline has all that is wrong with it.
std::string_view standingOf(const CheckReport& report, const JudgedSeam& judged) {
    if (const Fault* worst = worstOpenFault(report, judged)) {
        return nameOf(worst->severity);
    }
    return judged.faults.empty() ? nameOf(judged.verdict()) : "accepted";
}

std::pair<ShortId, ShortId> cellOf(const Seam& seam) {
    return topicOf(seam) == "transitions" ? std::pair(seam.fromTarget, seam.toTarget)
                                          : std::pair(seam.from, seam.to);
}

/// Greater is worse: open faults, then what was not heard, then what was accepted.
auto badnessOf(const CheckReport& report, const JudgedSeam& judged) {
    const Fault* open = worstOpenFault(report, judged);
    const Fault* worst = open == nullptr && !judged.faults.empty() ? judged.faults.data() : open;
    return std::tuple(open != nullptr, worst == nullptr && !judged.missingMedia.empty(),
                      worst != nullptr
                          ? std::optional(std::pair(worst->severity, worst->audibility))
                          : std::nullopt);
}

Json axisJson(const Score& score, ShortId id) {
    return {{"id", id}, {"name", id == nothing ? "Nothing" : score.nodeName(id)}};
}

/// Under a finding, the faults that went into it come first.
Json seamJson(const Score& score, const CheckReport& report, const JudgedSeam& judged,
              const Finding* under = nullptr) {
    const Seam& seam = judged.seam;
    const auto [from, to] = cellOf(seam);
    std::vector<std::string> remarks;
    remarks.reserve(judged.faults.size() + 1);
    std::ptrdiff_t own = 0;
    for (std::size_t at = 0; at < judged.faults.size(); ++at) {
        const Fault& fault = judged.faults[at];
        const bool isOwn = &report.findings.at(judged.findings.at(at)) == under;
        remarks.insert(isOwn ? remarks.begin() + own++ : remarks.end(),
                       fault.message + (fault.measurement.empty() ? "" : ": ") + fault.measurement);
    }
    if (!judged.missingMedia.empty()) {
        remarks.push_back(fmt::format("not heard: {}", fmt::join(judged.missingMedia, ", ")));
    }
    return {{"id", judged.id},           {"title", judged.title},
            {"place", seam.place},       {"variant", seam.variant},
            {"rule", judged.rule},       {"from", axisJson(score, from)},
            {"to", axisJson(score, to)}, {"verdict", standingOf(report, judged)},
            {"remarks", remarks}};
}

Json findingWithSeamsJson(const Source& source, const CheckReport& report, const Finding& finding) {
    const Score& score = source.score();
    Json json = findingJson(finding);
    json.update({{"changes", finding.edits.empty() ? std::vector<std::string>{}
                                                   : describeEdits(source, finding.edits)},
                 {"advice", whyOnlyAdvice(source, finding)},
                 {"canBeForced", whyOnlyAdvice(source, finding, true).empty()},
                 {"canBeAccepted", canBeAccepted(finding) && !finding.ignored},
                 {"hasCureToHear", hasCureToHear(finding)},
                 {"isInSegment", isInSegment(score, finding)},
                 {"example", finding.example ? stableId(finding.example->key) : ""},
                 {"seamCount", finding.seams.size()},
                 {"seams", Json::array()}});
    for (std::size_t i = 0; i < std::min(finding.seams.size(), seamsPerFinding); ++i) {
        json["seams"].push_back(
            seamJson(score, report, report.seams.at(finding.seams[i]), &finding));
    }
    return json;
}

Json matrixListJson(const Score& score, const CheckReport& report) {
    struct Tally {
        const Seam* seam = nullptr;
        std::map<std::string_view, std::size_t> verdicts;
    };
    std::map<std::pair<std::string_view, ShortId>, Tally> tallies;
    for (const JudgedSeam& judged : report.seams) {
        Tally& tally = tallies[{topicOf(judged.seam), judged.seam.owner}];
        tally.seam = &judged.seam;
        ++tally.verdicts[standingOf(report, judged)];
    }
    Json list = Json::array();
    for (const auto& [key, tally] : tallies) {
        Json counts = Json::object();
        for (const auto& [verdict, count] : tally.verdicts) {
            counts[std::string(verdict)] = count;
        }
        list.push_back({{"id", matrixIdOf(*tally.seam)},
                        {"owner", score.nodeName(tally.seam->owner)},
                        {"topic", topicOf(*tally.seam)},
                        {"counts", std::move(counts)}});
    }
    return list;
}

Json loudnessTableJson(const CheckReport& report) {
    Json rows = Json::array();
    for (const SegmentLoudness& row : report.loudness) {
        rows.push_back(
            {{"parent", row.parent.label()},
             {"object", row.object.label()},
             {"lufs", row.loudness.value},
             {"volume", row.volume.value},
             {"fromSiblings", row.fromSiblings ? Json(row.fromSiblings->value) : Json()}});
    }
    return rows;
}

} // namespace

const Fault* worstOpenFault(const CheckReport& report, const JudgedSeam& judged) {
    const Fault* worst = nullptr;
    for (std::size_t i = 0; i < judged.faults.size(); ++i) {
        const Fault& fault = judged.faults[i];
        if (!report.findings.at(judged.findings.at(i)).accepted &&
            (worst == nullptr || std::pair(fault.severity, fault.audibility) >
                                     std::pair(worst->severity, worst->audibility))) {
            worst = &fault;
        }
    }
    return worst;
}

std::vector<std::size_t> worstSeamsOfCells(const CheckReport& report) {
    const auto badness = [&](std::size_t index) { return badnessOf(report, report.seams[index]); };
    std::map<std::tuple<std::string_view, ShortId, std::pair<ShortId, ShortId>>, std::size_t> cells;
    for (std::size_t index = 0; index < report.seams.size(); ++index) {
        const Seam& seam = report.seams[index].seam;
        std::size_t& worst =
            cells.try_emplace({topicOf(seam), seam.owner, cellOf(seam)}, index).first->second;
        worst = badness(index) > badness(worst) ? index : worst;
    }
    std::vector<std::size_t> worst;
    worst.reserve(cells.size());
    for (const auto& [cell, index] : cells) {
        worst.push_back(index);
    }
    std::ranges::stable_sort(worst, std::greater{}, badness);
    return worst;
}

Json checkJson(const Source& source, const CheckReport& report,
               const std::optional<std::set<std::string>>& only) {
    Json findings = Json::array();
    for (const Finding& finding : report.findings) {
        if (!only || only->contains(finding.id())) {
            findings.push_back(findingWithSeamsJson(source, report, finding));
        }
    }
    return {{"source", report.source},
            {"judged", report.coverage.judged},
            {"notJudged", report.coverage.notJudged},
            {"sampled", report.coverage.sampled},
            {"unplayed", report.coverage.unplayed},
            {"loudness", loudnessTableJson(report)},
            {"notRendered", diagnosticListJson(report.notRendered)},
            {"findings", std::move(findings)},
            {"matrices", matrixListJson(source.score(), report)}};
}

Json matrixSeamsJson(const Score& score, const CheckReport& report,
                     std::optional<std::string_view> only) {
    std::map<std::string, Json> matrices;
    std::vector<bool> isWorst(report.seams.size());
    for (const std::size_t index : worstSeamsOfCells(report)) {
        isWorst[index] = true;
    }
    for (std::size_t index = 0; index < report.seams.size(); ++index) {
        const JudgedSeam& judged = report.seams[index];
        if (const std::string id = matrixIdOf(judged.seam); !only || id == *only) {
            matrices[id].push_back(seamJson(score, report, judged));
            if (isWorst[index]) {
                matrices[id].back()["isWorstOfCell"] = true;
            }
        }
    }
    return matrices;
}

} // namespace segue

#include "reports/reports.hpp"

#include "reports/json.hpp"

#include <fmt/format.h>

#include <cmath>

namespace segue {
namespace {

double rounded(double value) {
    return std::round(value * 100) / 100;
}

Json jsonOf(const CheckReport& report, const Finding& finding) {
    Json json = findingJson(finding);
    json.update({{"source", report.source}, {"seams", Json::array()}});
    for (const std::size_t seam : finding.seams) {
        json["seams"].push_back(report.seams[seam].id);
    }
    return json;
}

Json jsonOf(const CheckReport& report, const JudgedSeam& judged) {
    const Seam& seam = judged.seam;
    Json faults = Json::array();
    for (std::size_t index = 0; index < judged.faults.size(); ++index) {
        const Fault& fault = judged.faults[index];
        const Finding& finding = report.findings[judged.findings[index]];
        faults.push_back({{"kind", nameOf(fault.kind)},
                          {"severity", nameOf(fault.severity)},
                          {"message", fmt::format("{}: {}", fault.message, fault.measurement)},
                          {"amount", rounded(numberOf(fault.amount))},
                          {"offset", fault.offset.count},
                          {"id", finding.id()},
                          {"cure", finding.cure},
                          {"accepted", finding.accepted}});
    }
    return {{"source", report.source},
            {"id", judged.id},
            {"type", nameOf(seam.kind)},
            {"title", judged.title},
            {"place", seam.place},
            {"variant", seam.variant},
            {"rule", judged.rule},
            {"owner", seam.owner},
            {"from", seam.from},
            {"to", seam.to},
            {"frame", seam.at.index},
            {"rate", seam.recipe.rate.hertz},
            {"verdict", nameOf(judged.verdict())},
            {"cached", judged.cached},
            {"missingMedia", judged.missingMedia},
            {"findings", std::move(faults)}};
}

Json coverageJson(const CheckReport& report) {
    const Coverage& coverage = report.coverage;
    Json notRendered = Json::array();
    for (const Diagnostic& feature : report.notRendered) {
        notRendered.push_back(describe(feature));
    }
    return {{"source", report.source},         {"found", coverage.found},
            {"judged", coverage.judged},       {"cached", coverage.cached},
            {"notJudged", coverage.notJudged}, {"sampled", coverage.sampled},
            {"notRendered", notRendered},      {"unplayed", coverage.unplayed}};
}

Json jsonOf(const CheckReport& report, const SegmentLoudness& row) {
    return {{"source", report.source},
            {"object", row.object.label()},
            {"parent", row.parent.label()},
            {"lufs", rounded(row.loudness.value)},
            {"volume", rounded(row.volume.value)},
            {"fromSiblings", row.fromSiblings ? Json(rounded(row.fromSiblings->value)) : Json()}};
}

/// An array with one item to a line. A studio's seams would be too many to hold as a tree.
class ArrayText {
public:
    void add(const Json& item) {
        text_ += text_.empty() ? "\n    " : ",\n    ";
        text_ += item.dump(-1, ' ', false, Json::error_handler_t::replace);
    }
    std::string finish() const { return text_.empty() ? "[]" : "[" + text_ + "\n  ]"; }

private:
    std::string text_;
};

} // namespace

std::string checkJson(const CheckResult& result) {
    ArrayText seams;
    ArrayText settings;
    ArrayText ranked;
    ArrayText coverage;
    ArrayText loudness;
    for (const CheckReport& report : result.reports) {
        for (const JudgedSeam& seam : report.seams) {
            seams.add(jsonOf(report, seam));
        }
        for (const Finding& finding : report.findings) {
            const Json json = jsonOf(report, finding);
            ranked.add(json);
            if (!report.isOfSeams(finding) || finding.kind == DiagnosticKind::mp3Padding) {
                settings.add(json);
            }
        }
        for (const SegmentLoudness& row : report.loudness) {
            loudness.add(jsonOf(report, row));
        }
        coverage.add(coverageJson(report));
    }
    return fmt::format("{{\n  \"version\": 1,\n  \"seams\": {},\n  \"findings\": {},\n"
                       "  \"ranked\": {},\n  \"coverage\": {},\n  \"loudness\": {},\n"
                       "  \"failures\": {},\n  \"diagnostics\": {}\n}}\n",
                       seams.finish(), settings.finish(), ranked.finish(), coverage.finish(),
                       loudness.finish(), toText(diagnosticListJson(result.failures)),
                       toText(diagnosticListJson(result.diagnostics)));
}

} // namespace segue

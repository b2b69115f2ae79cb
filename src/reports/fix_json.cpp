#include "base/files.hpp"
#include "reports/json.hpp"
#include "reports/reports.hpp"

#include <algorithm>

namespace segue {

std::string fixJson(const FixPlan* plan, std::span<const std::filesystem::path> files,
                    const FixOutcome* outcome) {
    const auto listOf = [](std::span<const Finding> findings) {
        Json list = Json::array();
        std::ranges::transform(findings, std::back_inserter(list), findingJson);
        return list;
    };
    Json json{{"version", 1}, {"files", Json::array()}};
    std::ranges::transform(files, std::back_inserter(json["files"]), toUtf8);
    if (plan != nullptr) {
        json.update({{"cures", listOf(plan->cures)}, {"skipped", Json::array()}});
        for (const auto& [finding, reason] : plan->skipped) {
            json["skipped"].emplace_back(findingJson(finding))["reason"] = reason;
        }
    }
    if (outcome != nullptr) {
        json.update({{"gone", listOf(outcome->gone)}, {"new", listOf(outcome->appeared)}});
    }
    return prettyText(json);
}

} // namespace segue

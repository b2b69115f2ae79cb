#include "app/checking/finding_changes.hpp"

#include <algorithm>
#include <set>

namespace segue {
namespace {

std::set<std::string> idsOfFaults(const CheckReport& report) {
    std::set<std::string> ids;
    for (const Finding& finding : report.findings) {
        if (finding.severity != Severity::note) {
            ids.insert(finding.id());
        }
    }
    return ids;
}

/// The segments and sounds on either side of a seam that was judged.
std::set<ShortId> heardIn(const CheckReport& report) {
    std::set<ShortId> heard{nothing};
    for (const JudgedSeam& judged : report.seams) {
        if (judged.missingMedia.empty()) {
            heard.insert({judged.seam.from, judged.seam.to});
        }
    }
    return heard;
}

} // namespace

FindingChanges changesBetween(const CheckReport& before, const CheckReport& after) {
    const std::set<std::string> earlier = idsOfFaults(before);
    const std::set<std::string> later = idsOfFaults(after);
    const std::set<ShortId> heardBefore = heardIn(before);
    const std::set<ShortId> heard = heardIn(after);
    const auto isLost = [&](ShortId id) { return heardBefore.contains(id) && !heard.contains(id); };

    FindingChanges changes;
    bool hasLostObjects = false;
    for (const Finding& finding : after.findings) {
        if (later.contains(finding.id()) && !earlier.contains(finding.id())) {
            changes.appeared.push_back(finding.id());
            hasLostObjects = hasLostObjects || finding.kind == DiagnosticKind::missingWorkUnit ||
                             finding.kind == DiagnosticKind::missingBank ||
                             finding.kind == DiagnosticKind::nothingJudged;
        }
    }
    for (const Finding& finding : before.findings) {
        if (earlier.contains(finding.id()) && !later.contains(finding.id())) {
            const std::optional<Seam>& seam = finding.example;
            const bool isUnheard = seam ? isLost(seam->from) || isLost(seam->to) : hasLostObjects;
            (isUnheard ? changes.unheard : changes.mended).push_back(finding.id());
        }
    }
    return changes;
}

} // namespace segue

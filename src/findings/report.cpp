#include "findings/report.hpp"

#include <algorithm>
#include <array>

namespace segue {

std::string_view nameOf(Verdict verdict) {
    constexpr std::array names{"not-judged", "clean", "note", "warning", "error"};
    return names.at(static_cast<std::size_t>(verdict));
}

Verdict JudgedSeam::verdict() const {
    if (!missingMedia.empty()) {
        return Verdict::notJudged;
    }
    if (faults.empty()) {
        return Verdict::clean;
    }
    constexpr std::array bySeverity{Verdict::note, Verdict::warning, Verdict::error};
    return bySeverity.at(static_cast<std::size_t>(faults.front().severity));
}

std::optional<Severity> CheckReport::worst() const {
    std::optional<Severity> found;
    for (const Finding& finding : findings) {
        if (!finding.accepted && found < finding.severity) {
            found = finding.severity;
        }
    }
    return found;
}

bool CheckReport::isOfSeams(const Finding& finding) const {
    const auto index = static_cast<std::size_t>(&finding - findings.data());
    if (finding.seams.empty()) {
        return false;
    }
    const JudgedSeam& worst = seams[finding.seams.front()];
    for (std::size_t at = 0; at < worst.faults.size(); ++at) {
        if (worst.findings[at] == index && worst.faults[at].severity >= finding.severity) {
            return true;
        }
    }
    return false;
}

const JudgedSeam* CheckReport::seam(std::string_view id) const {
    const auto found = std::ranges::find(seams, id, &JudgedSeam::id);
    return found == seams.end() ? nullptr : &*found;
}

} // namespace segue

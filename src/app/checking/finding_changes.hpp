#pragma once

#include "findings/report.hpp"

namespace segue {

/// How the errors and warnings of two checks of one thing differ, as ids.
struct FindingChanges {
    std::vector<std::string> mended;
    /// These went only because the music that had them is no longer judged.
    std::vector<std::string> unheard;
    std::vector<std::string> appeared;
};

FindingChanges changesBetween(const CheckReport& before, const CheckReport& after);

} // namespace segue

#pragma once

#include "app/checking/checking.hpp"

namespace segue {

struct Acceptance {
    std::filesystem::path baseline;
    std::vector<Finding> findings;
    /// Set if it was written, so that checks use the baseline.
    std::filesystem::path teamFile;
};

/// Adds findings to `baseline`, or to the team's if that is empty. An empty `reason` leaves the one
/// that an entry has. Throws Error.
Acceptance acceptFindings(const Source& source, const std::filesystem::path& baseline,
                          std::vector<Finding> findings, std::string_view reason);

/// The same for the findings with these ids in a check, and for the request's baseline.
Acceptance acceptFindings(const std::shared_ptr<const Source>& source, CheckRequest request,
                          std::span<const std::string> ids, std::string_view reason,
                          const Progress& progress);

} // namespace segue

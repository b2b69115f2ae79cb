#pragma once

#include "app/fixing/fixing.hpp"
#include "wwise/authoring.hpp"

namespace segue {

struct LiveFix {
    /// How many of the cures Wwise made itself.
    std::size_t inWwise = 0;
    /// Those that the rest were written to, which Wwise has to reload.
    std::vector<std::filesystem::path> files;
    /// If not, Wwise had unsaved edits, so the files do not show the fix yet.
    bool isSaved = true;
};

/// Makes a fix in the project that Wwise has open: all of it or none. Throws Error.
LiveFix fixThroughWwise(const wwise::Authoring& authoring, const FixPlan& plan);

/// Throws Error if Wwise has edits that it would lose by reloading a work unit.
void requireSaved(const wwise::Authoring& authoring);

} // namespace segue

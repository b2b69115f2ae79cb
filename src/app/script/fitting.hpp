#pragma once

#include "app/names/target.hpp"
#include "app/script/script.hpp"

namespace segue {

/// A part of a script that was not used.
struct LeftOut {
    /// A cycle and a pick have only their name.
    Change change;
    /// A warning for a name that the source lacks, and else a note.
    Diagnostic reason;
};

/// For a script that outlives the selection and the saves of the source. Takes out what the source
/// no longer has, and the changes of groups and game parameters that drive none of `targets`.
std::vector<LeftOut> fitScript(const NameIndex& names, std::span<const Target> targets,
                               Script& script);

} // namespace segue

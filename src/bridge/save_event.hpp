#pragma once

#include "app/planning/plan.hpp"
#include "wwise/authoring.hpp"

namespace segue {

/// The actions that do in Wwise what `script` does to `target`: the starting values, assumed ones
/// included, then the Play, then each change with its delay, as far as a render would go.
/// What an Event cannot hold is named in `diagnostics`. Throws Error for a change that comes later
/// than Wwise can delay an action.
std::vector<wwise::EventAction> eventActions(const Source& source, const Target& target,
                                             const Script& script, Diagnostics& diagnostics);

/// Makes those actions an Event in the open project, which is left unsaved. An empty `name` gives
/// one made from the target's. Throws Error.
wwise::Object saveAsEvent(const wwise::Authoring& authoring, const Source& source,
                          const Target& target, const Script& script, const std::string& name,
                          Diagnostics& diagnostics);

} // namespace segue

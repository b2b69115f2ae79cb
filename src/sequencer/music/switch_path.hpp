#pragma once

#include "sequencer/mix/mix_state.hpp"

namespace segue {

/// What one music switch container chose, and for which values.
struct Fork {
    const Node* container = nullptr;
    std::vector<ShortId> values;
    /// Null for nothing.
    const Node* target = nullptr;
};

/// From the played container down through the nested ones.
using SwitchPath = std::vector<Fork>;

/// For the present values. Where they are what they were for `previous`, so is the choice.
SwitchPath chooseRoute(MixState& mix, const Node& root, const SwitchPath& previous);

/// The level of the container that has to make a transition, if any does.
std::optional<std::size_t> partingLevel(const SwitchPath& from, const SwitchPath& to);

} // namespace segue

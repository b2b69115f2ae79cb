#pragma once

#include "sequencer/reach.hpp"
#include "timeline/inputs.hpp"

// Whether what the game changes makes a difference to what plays. A switch container may follow one
// group only while another has the right value.
namespace segue {

/// Starting values for the groups that `given` leaves unset, under which more of the later `inputs`
/// are heard in `node` than under `usual`. Nothing if there are none. `inputs` are in any order.
std::optional<GroupValues> betterStart(const Score& score, const Node& node,
                                       const GroupValues& given, const GroupValues& usual,
                                       std::span<const Input> inputs);

/// A group that drives what plays, and whose changes still make no difference.
struct UnheardGroup {
    GroupRef group;
    /// Values of other groups under which they would.
    GroupValues cure;
};

/// `inputs` are all that the game does, the start too.
std::vector<UnheardGroup> unheardGroups(const Score& score, std::span<const Input> inputs);

} // namespace segue

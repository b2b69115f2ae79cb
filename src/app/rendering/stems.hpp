#pragma once

#include "app/rendering/render.hpp"

namespace segue {

struct Stem {
    std::string name;
    /// By position in Timeline::voices.
    std::vector<bool> voices;
};

/// Each voice that is heard goes to one stem: its track, its scene layer or its sound; or else the
/// bus that it feeds. Those of one name share a stem, so that "Drums" runs through every segment.
/// In the order in which they first sound.
/// A name that fits a group goes to the first such group instead.
std::vector<Stem> divideIntoStems(const Score& score, const Plan& plan, Stems by,
                                  std::span<const StemGroup> groups = {});

/// Its track, its scene layer or its sound.
std::string trackNameOf(const Score& score, const Timeline& timeline, const Voice& voice);

} // namespace segue

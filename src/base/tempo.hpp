#pragma once

#include "base/time.hpp"

namespace segue {

struct Tempo {
    /// Quarter notes a minute.
    double bpm = 120;
    int beatsPerBar = 4;
    int beatValue = 4;

    Milliseconds bar() const { return {240'000 / bpm * beatsPerBar / beatValue}; }
    bool operator==(const Tempo&) const = default;
};

} // namespace segue

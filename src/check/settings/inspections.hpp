#pragma once

#include "check/settings/settings.hpp"

// The kinds of fault that checkSettings looks for. Each group is one source file.
namespace segue::settings {

struct Inspection {
    const Score& score;
    MediaStore& media;
    Ledger& ledger;
    std::span<const Seam> seams;
    int jobs = 0;
    /// All that can play under what was asked for, by id.
    std::vector<const Node*> nodes;
    std::vector<Finding> findings;

    /// Adds a finding about `object`, whose id leads its cause.
    void report(const Identity& object, Finding finding);
    /// Likewise, about one of a container's rules.
    void reportRule(const Node& container, std::size_t rule, Finding finding);
};

/// "a, b and c", or "a, b, c and 9 more" for many.
std::string listed(const std::vector<std::string>& names);
/// "2.5 s", "80 ms".
std::string spoken(Milliseconds time);

// rule_faults.cpp
void inspectRules(Inspection& inspection, const Node& container);

// silent_switches.cpp
void inspectEntries(Inspection& inspection, const Node& container);

// timing_faults.cpp
void inspectWaits(Inspection& inspection);
void inspectFits(Inspection& inspection);

// playback_limits.cpp
void inspectPlaybackLimits(Inspection& inspection);

// mp3_padding.cpp
void inspectMp3Padding(Inspection& inspection);

} // namespace segue::settings

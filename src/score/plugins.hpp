#pragma once

#include "score/mix.hpp"

// Audiokinetic's own plug-ins: the one table of their numbers, names and defaults.

namespace segue {

enum class SourceType { other, silence, tone };

struct PluginParameter {
    /// As in Wwise's object reference.
    std::string name;
    /// What a project means when it leaves the parameter out.
    double usual = 0;
    /// An RTPC on it replaces the slider instead of adding to it.
    bool isExclusive = false;
};

struct StockPlugin {
    /// A project's PluginID.
    unsigned number = 0;
    std::string_view name;
    EffectType effect = EffectType::other;
    std::vector<PluginParameter> parameters;
    SourceType source = SourceType::other;
};

/// For a number that is not Audiokinetic's, a plug-in with no name that is rendered as nothing.
const StockPlugin& stockPlugin(unsigned number);

/// An EQ band's parameters are listed once, so "GainBand2" has the default of "Gain".
double usualValueOf(EffectType effect, std::string_view parameter);

} // namespace segue

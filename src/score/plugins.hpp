#pragma once

#include "score/mix.hpp"

// Audiokinetic's own plug-ins: the one table of their numbers, names and defaults.

namespace segue {

enum class SourceType { other, silent, sine, tone, synthOne };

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

/// The Wwise Sine source, which is a plain case of the Tone Generator.
ToneGenerator sineTone(double hertz, Decibels gain, Milliseconds length);

/// Synth One's pink and red noise play as pink, and its white and purple as white.
constexpr bool isDarkNoiseShape(int shape) {
    return shape == 1 || shape == 2;
}

/// The property of a voice that can stand for a moving parameter of its source. A transposition of
/// Synth One's first oscillator moves both.
std::optional<Property> propertyMovedBy(SourceType source, std::string_view parameter);

/// Adds the RTPCs and the states of `more`, but not its slider.
void addMoves(Setting& setting, const Setting& more);

} // namespace segue

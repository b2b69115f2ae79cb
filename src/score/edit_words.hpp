#pragma once

// An Edit as Wwise's editors show it.

#include "score/edit.hpp"

#include <string>

namespace segue {

/// "Exit Cue", "rule 2's Source Fade-out time".
std::string propertyOf(const Edit& edit);

/// "12.890 s", "-14 dB", "off".
std::string describe(const Edit::Value& value);

/// "Combat-B: Exit Cue from 12.890 s to 12.800 s".
std::string describe(const Edit& edit);

/// "2.5 s", "80 ms".
std::string spoken(Milliseconds time);

} // namespace segue

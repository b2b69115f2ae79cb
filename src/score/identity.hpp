#pragma once

#include "base/short_id.hpp"

#include <string>

namespace segue {

/// How an object is known. Objects refer to each other by `id`, and a reference may dangle.
struct Identity {
    ShortId id = 0;
    /// Never empty: where the name is unknown, it is the id in decimal.
    std::string name;
    /// As Wwise shows it, with backslashes. May be empty.
    std::string path;
    /// With braces, in capitals. Empty in a scene, and in banks that have no metadata.
    std::string guid;
    /// The work unit, bank or scene that defines it.
    std::string file;
    /// In a scene: the TOML key of its layer or its piece.
    std::string key;

    /// The most telling way to refer to it in a message.
    const std::string& label() const { return path.empty() ? name : path; }
};

} // namespace segue

#pragma once

#include "media/audio_writer.hpp"

// Markers in a file of their own, for editors that do not show the ones in the audio file.
namespace segue {

enum class Sidecar {
    /// A label track, for File > Import > Labels.
    audacity,
    /// A table for the Region/Marker Manager's Import.
    reaper,
};

/// What ends its name: ".labels.txt" or ".markers.csv".
std::string_view sidecarExtension(Sidecar kind);
std::string formatSidecar(Sidecar kind, const OutputSpec& audio);

} // namespace segue

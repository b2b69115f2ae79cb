#pragma once

#include "app/checking/output/output.hpp"

namespace segue {

/// Writes one HTML file that needs nothing else: the findings, the matrices, and the audio of the
/// flagged seams, worst first, for as many as keep it small enough to send. Throws Error.
/// An exception from `tick`, which precedes each piece of audio, cancels it.
void writeHtmlReport(const std::filesystem::path& path, std::span<const ReelSource> sources,
                     const std::function<void()>& tick);

} // namespace segue

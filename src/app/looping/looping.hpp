#pragma once

#include "app/exit_status.hpp"
#include "app/looping/loop_points.hpp"
#include "app/progress.hpp"
#include "app/rendering/render.hpp"

namespace segue {

struct LoopRequest {
    /// Audio files, and folders of them.
    std::vector<std::filesystem::path> inputs;
    /// A file for one input, and else a folder. If it is empty, nothing is written.
    std::filesystem::path output;
    /// Of the files in a folder.
    std::string extension = ".wav";
    SampleFormat format = SampleFormat::s24;
    LoopHints hints;
    /// With these, nothing is looked for.
    std::optional<LoopPoints> points;
    int jobs = 0;
};

struct LoopResult {
    std::filesystem::path source;
    SampleRate rate;
    /// The best is first. If there is none, a diagnostic says why.
    std::vector<Loop> loops;
    std::optional<std::filesystem::path> written;
    std::vector<Diagnostic> diagnostics;
};

/// One result for each file. A failure does not stop the rest. Throws Error for a request that
/// makes no sense, and when cancelled.
std::vector<LoopResult> makeLoops(const LoopRequest& request, const Progress& progress = {});

/// A file with nothing that loops well is something wrong, and any other error is a failure.
ExitStatus statusOf(std::span<const LoopResult> results);

/// Whether its output names a file that Segue did not write, so that a person may be asked first.
bool replacesForeignFile(const LoopRequest& request);

/// "segue loop FILE ...", which writes the same as a request that has points and an output.
std::string loopCommandLine(const LoopRequest& request);

/// The file as `segue loop` would write it. It lies in a temporary folder for as long as it lives.
std::shared_ptr<const Source> loopedCopy(const Source& file, const Loop& loop);

/// "12 bars at 100 BPM", or "no clear beat".
std::string describeBars(const Loop& loop, SampleRate rate);
/// "the music repeats, after an intro of 0:04.000".
std::string describeMethod(const Loop& loop, SampleRate rate);

} // namespace segue

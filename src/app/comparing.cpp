#include "app/comparing.hpp"

#include "app/checking/check_source.hpp"
#include "app/outputs/named_output.hpp"
#include "app/outputs/own_files.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "check/diff/file_diff.hpp"
#include "check/diff/source_diff.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

DiffResult diffOfFiles(const Source& older, const Source& newer, const FileDiffOptions& options) {
    if (!options.output.empty()) {
        older.refuseAsOutput(options.output);
        newer.refuseAsOutput(options.output);
        requireRoomFor(OutputKind::audio, options.output);
    }
    const FileDifference difference = compareFiles(older.place(), newer.place(), options);
    if (!options.output.empty()) {
        noteOwnFile(options.output);
    }
    DiffResult result{difference, difference.audio.partings.empty()};
    if (!difference.aligned) {
        result.diagnostics.push_back({.severity = Severity::warning,
                                      .kind = DiagnosticKind::notAligned,
                                      .message = "the start of the older file was not found in it, "
                                                 "so they are compared as they lie",
                                      .file = toUtf8(newer.path()),
                                      .cure = "give the offset if you know how far apart they are",
                                      .options = {"offset"}});
    }
    return result;
}

DiffResult diffOfSources(const Source& older, const Source& newer) {
    const SourceDifference difference =
        compareSources(checkSourceOf(older), checkSourceOf(newer), older.options().jobs);
    DiffResult result{difference, difference.empty(), older.diagnostics()};
    std::ranges::copy(newer.diagnostics(), std::back_inserter(result.diagnostics));
    if (const auto& names = difference.uncompared; !names.empty()) {
        result.diagnostics.push_back(
            {.kind = DiagnosticKind::missingMedia,
             .message =
                 fmt::format("{} cannot play in one source or both, and went uncompared: {}{}",
                             counted(names.size(), "media file"), names.front(),
                             names.size() > 1 ? " and others" : ""),
             .cure = "check each source to see why"});
    }
    return result;
}

} // namespace

DiffResult compare(const Source& older, const Source& newer, const FileDiffOptions& options) {
    const bool isAudio = older.kind() == SourceKind::audioFile;
    if (isAudio != (newer.kind() == SourceKind::audioFile)) {
        throw Error({.kind = DiagnosticKind::usage,
                     .message = "an audio file can only be compared with another",
                     .cure = "render a target from the source first, and compare the two files"});
    }
    return isAudio ? diffOfFiles(older, newer, options) : diffOfSources(older, newer);
}

} // namespace segue

#include "media/formats/formats.hpp"

#include <fmt/format.h>

namespace segue {

Error unsupportedFormat(const FileRegion& file, std::string_view format) {
    return Error({.kind = DiagnosticKind::unsupportedMedia,
                  .message = fmt::format("is {}, which Segue does not decode", format),
                  .file = toUtf8(file.path()),
                  .cure = fmt::format("export it again from the original as WAV, FLAC or Ogg, or "
                                      "convert it: ffmpeg -i FILE{} FILE.flac",
                                      toUtf8(file.path().extension()))});
}

Diagnostic endsEarly(const FileRegion& file, Frames length) {
    return {.severity = Severity::warning,
            .kind = DiagnosticKind::damagedMedia,
            .message = fmt::format("is cut off or damaged, and ends after {} frames", length.count),
            .file = toUtf8(file.path()),
            .cure = "if it was being copied or synced, wait for that to finish"};
}

} // namespace segue

#include "media/audio_writer.hpp"

#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "media/output/encoded/encoded_writer.hpp"
#include "media/output/wav_writer.hpp"

#include <array>

namespace segue {
namespace {

struct OutputFormat {
    std::string_view extension;
    std::unique_ptr<AudioWriter> (*create)(const OutputSpec&);
};

constexpr std::array outputFormats{
    OutputFormat{".wav", createWavWriter},    OutputFormat{".flac", createFlacWriter},
    OutputFormat{".ogg", createVorbisWriter}, OutputFormat{".opus", createOpusWriter},
    OutputFormat{".mp3", createMp3Writer},
};

} // namespace

std::unique_ptr<AudioWriter> createAudioWriter(const OutputSpec& spec) {
    const std::string extension = extensionOf(spec.path);
    std::string known;
    for (const OutputFormat& format : outputFormats) {
        if (format.extension == extension) {
            return format.create(spec);
        }
        known += (known.empty() ? "" : ", ") + std::string(format.extension);
    }
    throw Error({.kind = DiagnosticKind::unknownFormat,
                 .message = "its extension names no format that Segue writes",
                 .file = toUtf8(spec.path),
                 .cure = "end the name with one of " + known});
}

} // namespace segue

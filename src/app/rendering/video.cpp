#include "app/rendering/video.hpp"

#include "app/outputs/named_output.hpp"
#include "app/outputs/own_files.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

namespace fs = std::filesystem;

/// So that no name is taken for an option or a URL.
std::string asLocalFile(const fs::path& path) {
    return "file:" + toUtf8(fs::absolute(path));
}

std::string runFfmpeg(std::vector<std::string> arguments, const fs::path& about) {
    arguments.insert(arguments.begin() + 1, {"-v", "error"});
    ProcessResult result;
    try {
        result = runProcess({arguments});
    } catch (Error& error) {
        error.diagnostic.cure = "install FFmpeg, and put its folder on the PATH";
        throw;
    }
    if (result.status != 0) {
        throw Error({.kind = DiagnosticKind::unreadable,
                     .message = fmt::format("{} failed: {}", arguments.front(),
                                            trim(split(trim(result.errors), '\n').front())),
                     .file = toUtf8(about)});
    }
    return result.output;
}

std::string probe(const fs::path& video, const std::string& entries) {
    return runFfmpeg({"ffprobe", "-show_entries", entries, "-of",
                      "default=noprint_wrappers=1:nokey=1", asLocalFile(video)},
                     video);
}

void copyInto(const fs::path& from, const fs::path& to) {
    const InputFile input(from);
    OutputFile output(to);
    std::vector<std::byte> block(std::size_t{1} << 20);
    for (std::uint64_t at = 0; at < input.size(); at += block.size()) {
        output.write(at, std::span(block).first(input.read(at, block)));
    }
    output.commit();
}

} // namespace

Milliseconds lengthOfVideo(const fs::path& video) {
    const std::optional<double> seconds = parseNumber(trim(probe(video, "format=duration")));
    if (!seconds) {
        throw Error({.kind = DiagnosticKind::unreadable,
                     .message = "does not say how long it is",
                     .file = toUtf8(video),
                     .cure = "give a length",
                     .options = {"length"}});
    }
    return fromSeconds(*seconds);
}

RenderResult renderUnderVideo(const RenderOptions& options,
                              const std::function<RenderResult(const RenderOptions&)>& render) {
    std::error_code error;
    if (fs::equivalent(options.video, options.output, error)) {
        throw Error({.kind = DiagnosticKind::outputIsSource,
                     .message = "is the capture itself, so it is not replaced",
                     .file = toUtf8(options.output),
                     .cure = "name another file"});
    }
    if (options.stems != Stems::none || !options.sidecars.empty()) {
        throw Error({.kind = DiagnosticKind::usage,
                     .message = "a video has no stems and no marker file",
                     .cure = "render audio for those"});
    }
    requireRoomFor(OutputKind::video, options.output);
    const bool hasSound =
        probe(options.video, "stream=codec_type").find("audio") != std::string::npos;

    const TemporaryFolder folder;
    RenderOptions audio = options;
    audio.output = folder.path() / "render.wav";
    audio.format = SampleFormat::f32;
    audio.onWritten = RenderOptions{}.onWritten;
    RenderResult result = render(audio);
    const fs::path made = folder.path() / toPath("video" + extensionOf(options.output));
    // The capture's sound may start after its picture, or end before it.
    runFfmpeg({"ffmpeg", "-nostdin", "-i", asLocalFile(options.video), "-i",
               asLocalFile(audio.output), "-filter_complex",
               hasSound ? "[0:a:0]aresample=async=1:first_pts=0[own];[1:a][own]amix=inputs=2:"
                          "normalize=0[sound]"
                        : "[1:a]anull[sound]",
               "-map", "0:v:0", "-map", "[sound]", "-map_chapters", "0", "-c:v", "copy", "-b:a",
               "256k", asLocalFile(made)},
              options.video);
    fs::create_directories(options.output.parent_path(), error);
    copyInto(made, options.output);
    noteOwnFile(options.output);
    result.files.front().spec.path = options.output;
    result.files.front().spec.labels.clear();
    options.onWritten(result.files.front());
    return result;
}

} // namespace segue

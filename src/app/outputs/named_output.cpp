#include "app/outputs/named_output.hpp"

#include "app/outputs/own_files.hpp"
#include "app/script/script.hpp"
#include "app/sources/readers.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "media/open_media.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

namespace fs = std::filesystem;

struct OutputTraits {
    std::string_view name;
    std::string_view extension;
    bool (*isHeldBy)(const fs::path& file, std::string_view start);
    std::string_view held = name;
};

bool holdsScript(const fs::path& file, std::string_view /*start*/) {
    try {
        readScript(file);
        return true;
    } catch (const Error&) {
        return false;
    }
}

bool startsMarkup(std::string_view start, std::string_view tag) {
    return start.find('<') < 8 && toLower(start).find(tag) != std::string::npos;
}

/// In the order of OutputKind. A baseline is read before it is written, which tells the rest.
constexpr std::array<OutputTraits, 7> outputTraits{{
    {"audio", ".wav",
     [](const fs::path&, std::string_view start) { return startsLikeAudio(start); }},
    {"an HTML report", ".html",
     [](const fs::path&, std::string_view start) { return startsMarkup(start, "<html"); }},
    {"a JUnit file", ".xml",
     [](const fs::path&, std::string_view start) { return startsMarkup(start, "<testsuite"); }},
    {"a baseline", ".json", [](const fs::path&, std::string_view) { return true; }},
    {"a script", ".toml", holdsScript},
    // One that REAPER has saved since holds the user's work.
    {"a REAPER project", ".rpp",
     [](const fs::path& file, std::string_view) { return isOwnFile(file); },
     "what Segue wrote there"},
    {"a video", ".mp4", [](const fs::path& file, std::string_view) { return isOwnFile(file); },
     "what Segue wrote there"},
}};

/// An extension that says nothing, such as ".out", suits any kind.
bool isNamedAsAnother(OutputKind kind, const fs::path& path) {
    const std::string extension = extensionOf(path) == ".htm" ? ".html" : extensionOf(path);
    if (kind == OutputKind::video && extension == ".mp4") {
        return false;
    }
    if (hasAudioExtension(path)) {
        return kind != OutputKind::audio;
    }
    const bool isKnown = readerOf(path) != nullptr || extension == ".wwu" || extension == ".mid" ||
                         extension == ".csv" ||
                         std::ranges::count(outputTraits, extension, &OutputTraits::extension) > 0;
    return isKnown && extension != outputTraits.at(static_cast<std::size_t>(kind)).extension;
}

} // namespace

void requireRoomFor(OutputKind kind, const fs::path& path) {
    const OutputTraits& traits = outputTraits.at(static_cast<std::size_t>(kind));
    const auto refusal = [&](std::string message, std::string cure) {
        return Error({.kind = DiagnosticKind::unwritable,
                      .message = std::move(message),
                      .file = toUtf8(path),
                      .cure = std::move(cure)});
    };
    if (isNamedAsAnother(kind, path)) {
        throw refusal(fmt::format("is no name for {}", traits.name),
                      fmt::format("name a file that ends in {}", traits.extension));
    }
    refuseToReplace(path);
    if (std::error_code error; fs::exists(path, error)) {
        std::string start(1024, '\0');
        start.resize(InputFile(path).read(0, std::as_writable_bytes(std::span(start))));
        if (!start.empty() && !traits.isHeldBy(path, start)) {
            throw refusal(
                fmt::format("holds something other than {}, so it is not replaced", traits.held),
                "name another file, or delete this one first");
        }
    }
}

Error severalToOneFile(const fs::path& path) {
    return Error({.kind = DiagnosticKind::usage,
                  .message = "is one file, and there are several to write",
                  .file = toUtf8(path),
                  .cure = "name a folder, and choose the kind of file apart",
                  .options = {"type"}});
}

} // namespace segue

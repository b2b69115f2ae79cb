#include "app/outputs/file_namer.hpp"

#include "app/outputs/own_files.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

/// Windows opens a device for these, whatever extension follows.
bool isDeviceName(std::string_view name) {
    const auto stem = toLower(trim(name.substr(0, name.find('.'))));
    const bool isPort = stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) &&
                        stem[3] >= '0' && stem[3] <= '9';
    return isPort || stem == "con" || stem == "prn" || stem == "aux" || stem == "nul";
}

std::string safeStem(std::string_view objectName) {
    // Leaves room in a name of 255 bytes for a number, an extension and a sidecar's.
    constexpr std::size_t longest = 200;
    std::size_t size = std::min(objectName.size(), longest);
    while (size < objectName.size() && size > 0 && (objectName[size] & 0xC0) == 0x80) {
        --size;
    }
    std::string stem(trim(objectName.substr(0, size)));
    for (char& c : stem) {
        const bool forbidden =
            std::string_view("<>:\"/\\|?*\x7F").find(c) != std::string_view::npos;
        c = forbidden || static_cast<unsigned char>(c) < 0x20 ? '_' : c;
    }
    // A leading dot hides a file or climbs out of the folder, and Windows drops a trailing one.
    if (stem.starts_with('.') || stem.starts_with('-')) {
        stem.front() = '_';
    }
    if (stem.ends_with('.')) {
        stem.back() = '_';
    }
    return stem.empty() || isDeviceName(stem) ? '_' + stem : stem;
}

bool isTaken(const std::filesystem::path& path) {
    std::error_code error;
    return std::filesystem::exists(std::filesystem::symlink_status(path, error));
}

Diagnostic keptFile(const std::filesystem::path& kept, const std::filesystem::path& instead) {
    return {.severity = Severity::warning,
            .kind = DiagnosticKind::outputRenamed,
            .message = fmt::format("is not Segue's to replace, so the output is {}",
                                   toUtf8(instead.filename())),
            .file = toUtf8(kept)};
}

/// Each name that a sidecar may take, from 0 on.
std::filesystem::path sidecarName(Sidecar kind, std::filesystem::path audio, int number) {
    if (number == 0) {
        audio.replace_extension();
    }
    return audio += fmt::format("{}{}", number > 1 ? fmt::format(" ({})", number) : "",
                                sidecarExtension(kind));
}

} // namespace

std::filesystem::path FileNamer::name(std::string_view objectName, std::string_view extension,
                                      std::vector<Diagnostic>& diagnostics) {
    const auto isFree = [&](const std::filesystem::path& path) {
        std::error_code error;
        const bool isOwn =
            extension.empty() ? is_directory(path, error) : !isReadOnly(path) && isOwnFile(path);
        return (!isTaken(path) || isOwn) && (extension.empty() || !source_.owns(path));
    };
    const auto stem = safeStem(objectName);
    const auto plain = foldName(fmt::format("{}{}", stem, extension));
    std::optional<std::filesystem::path> kept;
    for (auto name = fmt::format("{}{}", stem, extension);;
         name = fmt::format("{} ({}){}", stem, ++taken_.at(plain), extension)) {
        std::filesystem::path path = folder_ / toPath(name);
        if (!taken_.try_emplace(foldName(name), 1).second) {
            continue;
        }
        if (isFree(path)) {
            if (kept) {
                diagnostics.push_back(keptFile(*kept, path));
            }
            return path;
        }
        kept = kept.value_or(path);
    }
}

std::optional<std::filesystem::path> earlierSidecar(Sidecar kind,
                                                    const std::filesystem::path& audio) {
    for (int number = 0; number < 2 || isTaken(sidecarName(kind, audio, number)); ++number) {
        if (std::filesystem::path path = sidecarName(kind, audio, number);
            isTaken(path) && isOwnFile(path, audio)) {
            return path;
        }
    }
    return std::nullopt;
}

std::filesystem::path nameSidecar(Sidecar kind, const std::filesystem::path& audio,
                                  bool keepsExtension, std::vector<Diagnostic>& diagnostics) {
    const int first = keepsExtension ? 1 : 0;
    std::optional<std::filesystem::path> path = earlierSidecar(kind, audio);
    for (int number = first; !path; ++number) {
        if (!isTaken(sidecarName(kind, audio, number))) {
            path = sidecarName(kind, audio, number);
        }
    }
    if (const auto usual = sidecarName(kind, audio, first); *path != usual && isTaken(usual)) {
        diagnostics.push_back(keptFile(usual, *path));
    }
    return *path;
}

void FileNamer::reserve(const std::filesystem::path& name) {
    taken_.try_emplace(foldName(toUtf8(name)), 1);
}

} // namespace segue

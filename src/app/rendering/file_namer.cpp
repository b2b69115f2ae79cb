#include "app/rendering/file_namer.hpp"

#include "app/names/names.hpp"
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

} // namespace

std::filesystem::path FileNamer::name(std::string_view objectName, std::string_view extension) {
    const auto stem = safeStem(objectName);
    auto name = fmt::format("{}{}", stem, extension);
    const auto plain = foldName(name);
    while (!taken_.try_emplace(foldName(name), 1).second) {
        name = fmt::format("{} ({}){}", stem, ++taken_.at(plain), extension);
    }
    return toPath(name);
}

void FileNamer::reserve(const std::filesystem::path& name) {
    taken_.try_emplace(foldName(toUtf8(name)), 1);
}

} // namespace segue

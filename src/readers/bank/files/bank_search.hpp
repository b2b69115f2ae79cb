#pragma once

#include "base/files.hpp"

#include <filesystem>
#include <string>
#include <vector>

// From what the user names to the folder of one platform's banks.
namespace segue::bank {

/// The deepest that Wwise writes is Media/<language>/<two digits>/<id>.wem.
inline constexpr int levelsBelowRoot = 3;

bool isFolder(const std::filesystem::path& path);

/// The files in `top` and in `levels` of folders below it, in a fixed order and without hidden
/// ones. A file comes ahead of the copies that a sync names after it.
std::vector<std::filesystem::path> listFiles(const std::filesystem::path& top, int levels);

/// The folder of one platform's banks, from any folder above it. Throws Error if there is none.
std::filesystem::path choosePlatform(const std::filesystem::path& source,
                                     const std::string& platform);

/// The nearest folder, from `folder` up, that holds Init.bnk; else `folder`.
std::filesystem::path findRoot(const std::filesystem::path& folder);

} // namespace segue::bank

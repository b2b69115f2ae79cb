#include "readers/bank/files/bank_search.hpp"

#include "base/files.hpp"
#include "base/text.hpp"
#include "readers/bank/bank_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

namespace segue::bank {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

/// As in Assets/StreamingAssets/Audio/GeneratedSoundBanks/<platform>.
constexpr int levelsAboveRoot = 5;

bool isBankOrPackage(const fs::path& path) {
    const std::string extension = extensionOf(path);
    return extension == ".bnk" || extension == ".pck";
}

/// Adds the files and the folders in `folder`, in a fixed order. Hidden folders are caches.
void listFolder(const fs::path& folder, Paths& files, Paths& folders) {
    using Text = fs::path::string_type;
    std::map<std::pair<Text, Text>, bool> isFolderByName;
    std::error_code error;
    for (fs::directory_iterator at(folder.empty() ? "." : folder, error), end; !error && at != end;
         at.increment(error)) {
        std::error_code ignored;
        if (const fs::path name = at->path().filename(); name.native().front() != '.') {
            isFolderByName.emplace(std::pair(name.stem().native(), name.native()),
                                   at->is_directory(ignored));
        }
    }
    for (const auto& [name, holdsFiles] : isFolderByName) {
        (holdsFiles ? folders : files).push_back(folder / name.second);
    }
}

/// Level by level, until `enough` likes the files so far.
template <typename Enough>
Paths listUntil(const fs::path& top, int levels, Enough enough) {
    Paths files;
    Paths folders{top};
    for (int level = 0; level <= levels && !enough(files); ++level) {
        for (const fs::path& folder : std::exchange(folders, {})) {
            listFolder(folder, files, folders);
        }
    }
    return files;
}

/// The shallowest folders below `top` that have a bank or a package in them.
std::set<fs::path> foldersWithBanks(const fs::path& top) {
    const auto anyBank = [](const Paths& files) {
        return std::ranges::any_of(files, isBankOrPackage);
    };
    std::set<fs::path> folders;
    for (const fs::path& file : listUntil(top, levelsAboveRoot, anyBank)) {
        if (isBankOrPackage(file)) {
            folders.insert(file.parent_path());
        }
    }
    return folders;
}

bool hasInitBank(const fs::path& folder) {
    std::error_code ignored;
    return std::ranges::any_of(
        std::array{"Init.bnk", "init.bnk", "1355168291.bnk"},
        [&](const char* name) { return fs::exists(folder / name, ignored); });
}

/// Keeps a relative path relative, so that messages show it as it was typed.
fs::path folderAbove(const fs::path& folder) {
    const fs::path above = (folder / "..").lexically_normal();
    return above.has_filename() ? above : above.parent_path();
}

std::string folderName(const fs::path& folder) {
    std::error_code ignored;
    return toUtf8(fs::weakly_canonical(folder.empty() ? "." : folder, ignored).filename());
}

bool isPlatformFolder(const fs::path& folder) {
    const auto isPackage = [](const fs::path& file) { return extensionOf(file) == ".pck"; };
    return hasInitBank(folder) || std::ranges::any_of(listFiles(folder, 0), isPackage);
}

} // namespace

bool isFolder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

Paths listFiles(const fs::path& top, int levels) {
    return listUntil(top, levels, [](const Paths&) { return false; });
}

fs::path choosePlatform(const fs::path& source, const std::string& platform) {
    std::set<fs::path> folders = foldersWithBanks(source);
    if (folders.empty()) {
        throw Error({.kind = DiagnosticKind::noBanks,
                     .message = "there is no .bnk or .pck file in this folder",
                     .file = toUtf8(source),
                     .cure = "generate the SoundBanks, and give their folder"});
    }
    if (*folders.begin() == (source / "name").parent_path()) {
        return source;
    }
    if (std::ranges::none_of(folders, isPlatformFolder)) {
        return folders.size() == 1 ? *folders.begin() : source;
    }
    std::erase_if(folders, std::not_fn(isPlatformFolder));
    std::vector<std::string> names;
    for (const fs::path& folder : folders) {
        names.push_back(folderName(folder));
        if (equalsIgnoringCase(names.back(), platform.empty() ? "Windows" : platform)) {
            return folder;
        }
    }
    if (platform.empty()) {
        return *folders.begin();
    }
    throw Error({.kind = DiagnosticKind::unknownPlatform,
                 .message = fmt::format("there are no banks for the platform \"{}\"", platform),
                 .file = toUtf8(source),
                 .cure = fmt::format("choose one of: {}", fmt::join(names, ", "))});
}

fs::path findRoot(const fs::path& folder) {
    fs::path at = folder;
    for (int level = 0; level <= levelsBelowRoot; ++level, at = folderAbove(at)) {
        if (hasInitBank(at)) {
            return at;
        }
    }
    return folder;
}

} // namespace segue::bank

namespace segue {

bool holdsBanks(const std::filesystem::path& source) {
    return bank::isFolder(source) ? !bank::foldersWithBanks(source).empty()
                                  : bank::isBankOrPackage(source);
}

std::optional<std::filesystem::path> projectBesideBanks(const std::filesystem::path& source) {
    std::filesystem::path folder = bank::isFolder(source) ? source : source.parent_path();
    folder = bank::findRoot(folder);
    // Wwise writes them to GeneratedSoundBanks/<platform> in the project's folder.
    for (int level = 0; level <= 2; ++level, folder = bank::folderAbove(folder)) {
        for (const std::filesystem::path& file : bank::listFiles(folder, 0)) {
            if (extensionOf(file) == ".wproj") {
                return file;
            }
        }
    }
    return std::nullopt;
}

} // namespace segue

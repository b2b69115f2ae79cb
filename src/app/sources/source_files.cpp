#include "app/sources/source_files.hpp"

#include "app/names/names.hpp"
#include "base/files.hpp"

#include <set>

namespace segue {
namespace {

namespace fs = std::filesystem;

std::size_t fileNameStart(std::string_view file) {
    return file.find_last_of("/\\") + 1;
}

std::size_t fileNameKeyOf(std::string_view file) {
    return std::hash<std::string>{}(foldName(file.substr(fileNameStart(file))));
}

/// Where the decoders would look for it.
fs::path onDisk(std::string_view file) {
    return findIgnoringCase(toPath(file)).value_or(toPath(file));
}

} // namespace

void SourceFiles::indexNames() const {
    const auto add = [&](std::string_view file) {
        byName_.emplace_back(fileNameKeyOf(file), file);
    };
    std::ranges::for_each(score_.files, add);
    for (const MediaSource& media : score_.media) {
        if (const auto* file = std::get_if<MediaFile>(&media.content)) {
            add(file->path);
        }
    }
    std::ranges::sort(byName_);
    byName_.erase(std::unique(byName_.begin(), byName_.end()), byName_.end());
}

/// A folder's listing tells which entries are links, at a fraction of the cost of asking each.
void SourceFiles::findLinks() const {
    std::set<std::string_view> folders;
    for (const auto& [key, file] : byName_) {
        folders.insert(file.substr(0, fileNameStart(file)));
    }
    std::error_code error;
    for (const std::string_view folder : folders) {
        const fs::path listed = folder.empty() ? "." : onDisk(toUtf8(toPath(folder).parent_path()));
        for (const auto& entry : fs::directory_iterator(listed, error)) {
            if (entry.is_symlink(error) &&
                std::ranges::binary_search(byName_, fileNameKeyOf(toUtf8(entry.path())), {},
                                           &decltype(byName_)::value_type::first)) {
                linkTargets_.push_back(realPathOf(entry.path()));
            }
        }
    }
    std::ranges::sort(linkTargets_);
}

bool SourceFiles::contains(const fs::path& path) const {
    std::call_once(namesIndexed_, [this] { indexNames(); });
    std::error_code error;
    const fs::path real = realPathOf(path);
    const bool exists = fs::is_regular_file(real, error);
    const auto isIt = [&](const auto& row) {
        const fs::path file = onDisk(row.second);
        return exists ? fs::equivalent(file, real, error) : realPathOf(file) == real;
    };
    if (exists) {
        std::call_once(linksFound_, [this] { findLinks(); });
        if (std::ranges::binary_search(linkTargets_, real)) {
            return true;
        }
        // Its other names could be anywhere.
        if (fs::hard_link_count(real, error) > 1) {
            return std::ranges::any_of(byName_, isIt);
        }
    }
    return std::ranges::any_of(std::ranges::equal_range(byName_, fileNameKeyOf(toUtf8(real)), {},
                                                        &decltype(byName_)::value_type::first),
                               isIt);
}

bool isSameFile(const fs::path& a, const fs::path& b) {
    std::error_code error;
    const fs::path real = realPathOf(a);
    return !real.empty() && (real == realPathOf(b) || fs::equivalent(real, b, error));
}

} // namespace segue

#include "check/cache/cache_file.hpp"

#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "base/hasher.hpp"
#include "check/cache/packing.hpp"

#include <cereal/types/utility.hpp>

// The file is a checksum, and then a packed list of keys with their bytes.

namespace segue {

/// Made by the build, from all the code that a verdict depends on.
std::string_view engineDigest();

namespace {

/// Of one entry, in memory.
constexpr std::size_t overheadBytes = 128;
constexpr std::size_t mostUnusedBytes = std::size_t{64} << 20;

using CacheEntries = std::vector<std::pair<std::uint64_t, std::string>>;

std::string checksumOf(std::string_view packed) {
    return pack(Hasher().add(engineDigest(), packed).value());
}

} // namespace

CacheFile::CacheFile(std::filesystem::path path) : path_(std::move(path)) {
    std::string contents;
    try {
        contents = path_.empty() ? "" : readFile(path_);
    } catch (const Error&) {
        return;
    }
    const auto packed =
        std::string_view(contents).substr(std::min(contents.size(), sizeof(std::uint64_t)));
    if (contents.starts_with(checksumOf(packed))) {
        for (auto& [key, bytes] : unpack<CacheEntries>(packed)) {
            earlier_[key].bytes = std::move(bytes);
            order_.push_back(key);
        }
    }
}

std::optional<CacheFile::Hit> CacheFile::find(std::uint64_t key) {
    if (const auto found = earlier_.find(key); found != earlier_.end()) {
        found->second.used = true;
        return Hit{found->second.bytes, true};
    }
    const std::scoped_lock lock(mutex_);
    const auto found = added_.find(key);
    return found != added_.end() ? std::optional(Hit{found->second}) : std::nullopt;
}

void CacheFile::add(std::uint64_t key, std::string bytes) {
    const std::scoped_lock lock(mutex_);
    added_.emplace(key, std::move(bytes));
}

void CacheFile::save() const {
    if (path_.empty() || added_.empty()) {
        return;
    }
    CacheEntries entries(added_.begin(), added_.end());
    std::size_t unused = 0;
    for (const bool used : {true, false}) {
        for (const std::uint64_t key : order_) {
            const Earlier& entry = earlier_.at(key);
            if (entry.used == used && !added_.contains(key) && (used || unused < mostUnusedBytes)) {
                entries.emplace_back(key, entry.bytes);
                unused += used ? 0 : entry.bytes.size() + overheadBytes;
            }
        }
    }
    const std::string packed = pack(entries);
    std::error_code ignored;
    std::filesystem::create_directories(path_.parent_path(), ignored);
    try {
        writeFile(path_, checksumOf(packed) + packed);
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the next check only takes longer
    }
}

} // namespace segue

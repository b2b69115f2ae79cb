#include "check/cache/cache_file.hpp"

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/hasher.hpp"
#include "check/cache/fingerprint.hpp"
#include "check/cache/packing.hpp"

// The file is a packed Header, a packed list of each entry's key and size, and the entries' bytes.
namespace segue {
namespace {

constexpr std::size_t mostUnusedEntries = 200'000;

/// The checksum of the rest, and the size of the list.
using Header = std::pair<std::uint64_t, std::uint64_t>;
using Contents = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

} // namespace

CacheFile::CacheFile(std::filesystem::path path, std::uint64_t edition)
    : path_(std::move(path)), edition_(edition) {
    if (path_.empty()) {
        return;
    }
    edition_ = Hasher().add(edition, fingerprintOf(executablePath())).value();
    try {
        contents_ = readFile(path_);
    } catch (const Error&) {
        return;
    }
    load();
}

std::uint64_t CacheFile::checksumOf(std::string_view list, std::string_view entries) const {
    return Hasher().add(edition_, list, entries).value();
}

void CacheFile::load() {
    std::string_view rest = contents_;
    const auto take = [&](std::size_t size) {
        const std::string_view taken = rest.substr(0, size);
        rest.remove_prefix(taken.size());
        return taken;
    };
    if (rest.size() < sizeof(Header)) {
        return;
    }
    const auto [checksum, listSize] = unpack<Header>(take(sizeof(Header)));
    const std::string_view list = take(listSize);
    if (checksum != checksumOf(list, rest)) {
        contents_ = std::string();
        return;
    }
    const auto sizes = unpack<Contents>(list);
    earlier_.reserve(sizes.size());
    for (const auto& [key, size] : sizes) {
        earlier_[key].bytes = take(size);
        order_.push_back(key);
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
    Contents sizes;
    std::string entries;
    entries.reserve(contents_.size());
    const auto keep = [&](std::uint64_t key, std::string_view bytes) {
        sizes.emplace_back(key, bytes.size());
        entries += bytes;
    };
    for (const auto& [key, bytes] : added_) {
        keep(key, bytes);
    }
    std::size_t unused = 0;
    for (const bool used : {true, false}) {
        for (const std::uint64_t key : order_) {
            const Earlier& entry = earlier_.at(key);
            if (entry.used == used && !added_.contains(key) &&
                (used || unused++ < mostUnusedEntries)) {
                keep(key, entry.bytes);
            }
        }
    }
    const std::string list = pack(sizes);
    const std::string head = pack(Header{checksumOf(list, entries), list.size()}) + list;
    std::error_code ignored;
    std::filesystem::create_directories(path_.parent_path(), ignored);
    try {
        OutputFile file(path_);
        file.write(0, std::as_bytes(std::span(head)));
        file.write(head.size(), std::as_bytes(std::span(entries)));
        file.commit();
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the next check only takes longer
    }
}

} // namespace segue

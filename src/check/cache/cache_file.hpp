#pragma once

#include <atomic>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace segue {

/// Bytes by key, from this check and from earlier ones. Any thread may use it. It is only ever a
/// saving: a file that is damaged, of another Segue or cannot be written is as good as none.
class CacheFile {
public:
    struct Hit {
        /// They live as long as the CacheFile.
        std::string_view bytes;
        bool fromEarlierCheck = false;
    };

    /// With an empty `path`, nothing is read or written.
    explicit CacheFile(std::filesystem::path path);

    bool isKept() const { return !path_.empty(); }
    std::optional<Hit> find(std::uint64_t key);
    /// In place of what an earlier check kept.
    void add(std::uint64_t key, std::string bytes);

    /// The most recent of the entries that this check did not ask for are kept too, so that a
    /// check of one part, or of another branch, does not lose the rest.
    void save() const;

private:
    struct Earlier {
        std::string bytes;
        std::atomic<bool> used = false;
    };

    std::filesystem::path path_;
    std::unordered_map<std::uint64_t, Earlier> earlier_;
    /// The keys of those, the most recently used first.
    std::vector<std::uint64_t> order_;
    std::mutex mutex_;
    std::unordered_map<std::uint64_t, std::string> added_;
};

} // namespace segue

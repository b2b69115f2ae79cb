#include "media/file_region.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <list>

namespace segue {
namespace {

/// Keeps the most recently used files open. The system's limit is per process, so this is too.
class OpenFiles {
public:
    std::shared_ptr<const InputFile> open(const void* owner, const std::filesystem::path& path) {
        if (auto file = find(owner)) {
            return file;
        }
        auto file = std::make_shared<const InputFile>(path);
        const std::scoped_lock lock(mutex_);
        newestFirst_.emplace_front(owner, file);
        if (newestFirst_.size() > mostOpen) {
            newestFirst_.pop_back();
        }
        return file;
    }

    void close(const void* owner) {
        const std::scoped_lock lock(mutex_);
        newestFirst_.remove_if([&](const Entry& entry) { return entry.first == owner; });
    }

private:
    using Entry = std::pair<const void*, std::shared_ptr<const InputFile>>;
    static constexpr std::size_t mostOpen = 96;

    std::shared_ptr<const InputFile> find(const void* owner) {
        const std::scoped_lock lock(mutex_);
        const auto entry = std::ranges::find(newestFirst_, owner, &Entry::first);
        if (entry == newestFirst_.end()) {
            return nullptr;
        }
        newestFirst_.splice(newestFirst_.begin(), newestFirst_, entry);
        return entry->second;
    }

    std::mutex mutex_;
    std::list<Entry> newestFirst_;
};

std::shared_ptr<OpenFiles> openFiles() {
    static const auto files = std::make_shared<OpenFiles>();
    return files;
}

} // namespace

struct FileRegion::Shared {
    std::filesystem::path path;
    /// Shared, because a static MediaStore may outlive the static that made it.
    std::shared_ptr<OpenFiles> pool = openFiles();

    ~Shared() { pool->close(this); }
    std::shared_ptr<const InputFile> open() const { return pool->open(this, path); }
};

FileRegion::FileRegion(const std::filesystem::path& path) : file_(std::make_shared<Shared>()) {
    file_->path = path;
    size_ = file_->open()->size();
}

FileRegion FileRegion::part(std::uint64_t offset, std::uint64_t size) const {
    FileRegion inner = *this;
    offset = std::min(offset, size_);
    inner.offset_ += offset;
    inner.size_ = std::min(size, size_ - offset);
    return inner;
}

const std::filesystem::path& FileRegion::path() const {
    return file_->path;
}

std::size_t FileRegion::read(std::uint64_t offset, std::span<std::byte> into) const {
    if (offset >= size_) {
        return 0;
    }
    const auto count = std::min<std::uint64_t>(into.size(), size_ - offset);
    return file_->open()->read(offset_ + offset, into.first(count));
}

std::string FileRegion::bytes(std::uint64_t offset, std::size_t size) const {
    std::string text(std::min<std::uint64_t>(size, size_ - std::min(offset, size_)), '\0');
    text.resize(read(offset, std::as_writable_bytes(std::span(text))));
    return text;
}

Error FileRegion::damaged(std::string_view what) const {
    return Error({.kind = DiagnosticKind::damagedMedia,
                  .message = fmt::format("is damaged: {}", what),
                  .file = toUtf8(path()),
                  .cure = "export it again, or restore it from version control"});
}

std::size_t FileCursor::read(void* into, std::size_t size) noexcept {
    constexpr std::size_t readAhead = 32768;
    if (position_ < aheadAt_ ||
        static_cast<std::size_t>(position_ - aheadAt_) + size > ahead_.size()) {
        try {
            ahead_ = region_.bytes(position_, std::max(size, readAhead));
        } catch (const std::exception&) {
            // The library sees the file end early, which its caller reports.
            ahead_.clear();
        }
        aheadAt_ = position_;
    }
    const auto skip = static_cast<std::size_t>(position_ - aheadAt_);
    const auto count = ahead_.copy(static_cast<char*>(into), size, skip);
    position_ += static_cast<std::int64_t>(count);
    return count;
}

std::int64_t FileCursor::seek(std::int64_t offset, int whence) noexcept {
    constexpr std::int64_t farthest = std::int64_t{1} << 60;
    const std::int64_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? position_ : size();
    if (offset < -origin || offset > farthest - origin) {
        return -1;
    }
    position_ = origin + offset;
    return position_;
}

} // namespace segue

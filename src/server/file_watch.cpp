#include "server/file_watch.hpp"

#include "base/files.hpp"

#include <utility>

namespace segue::server {

void FileWatch::watchClosely(const std::string& name) {
    if (!close_.insert(name).second) {
        return;
    }
    File& file = files_[name];
    const std::filesystem::path path = findIgnoringCase(toPath(name)).value_or(toPath(name));
    if (file.path != path) {
        file = {.path = path};
    }
    if (look(file)) {
        changed_.insert(name);
    }
}

void FileWatch::watchLoosely(const std::string& name) {
    files_.try_emplace(name, File{.path = toPath(name)});
}

FileNames FileWatch::poll() {
    constexpr std::size_t turnsPerPoll = 200;
    FileNames due = close_;
    due.insert(changed_.begin(), changed_.end());
    auto next = files_.upper_bound(turn_);
    for (std::size_t i = 0; i < std::min(turnsPerPoll, files_.size()); ++i, ++next) {
        next = next == files_.end() ? files_.begin() : next;
        turn_ = next->first;
        due.insert(turn_);
    }

    bool atRest = true;
    for (const std::string& name : due) {
        if (look(files_.at(name))) {
            changed_.insert(name);
            atRest = false;
        }
    }
    return atRest ? std::exchange(changed_, {}) : FileNames{};
}

bool FileWatch::look(File& file) const {
    const FileStamp stamp = stampOf(file.path).value_or(FileStamp{});
    const std::optional<FileStamp> before = std::exchange(file.stamp, stamp);
    if (before) {
        return stamp != *before;
    }
    // A time in the future comes from another machine's clock, and would count at every reading.
    return stamp.modified > readAt_ && stamp.modified <= std::chrono::system_clock::now();
}

} // namespace segue::server

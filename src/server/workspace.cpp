#include "server/workspace.hpp"

#include "base/files.hpp"
#include "server/memory.hpp"

namespace segue::server {
namespace {

/// What shows that one of the `saved` files was caught halfway. One that is gone was not.
std::optional<Diagnostic> findHalfSaved(const Source& source, const FileNames& saved) {
    for (const MediaSource& media : source.score().media) {
        const std::string* file = fileOf(media);
        if (file == nullptr || !saved.contains(*file) || !findIgnoringCase(toPath(*file))) {
            continue;
        }
        const MediaInfo& info = source.media().info(media);
        if (info.problem && source.media().midi(media).problem) {
            return info.problem;
        }
        for (const Diagnostic& remark : info.remarks) {
            if (remark.kind == DiagnosticKind::damagedMedia) {
                return remark;
            }
        }
    }
    return std::nullopt;
}

FileWatch watchOf(const Score& score, FileStamp::Time readAt) {
    FileWatch watch(readAt);
    for (const std::string& file : score.files) {
        watch.watchClosely(file);
        // A new work unit shows only in its folder.
        if (file.ends_with(".wwu")) {
            watch.watchClosely(toUtf8(toPath(file).parent_path()));
        }
    }
    for (const MediaSource& media : score.media) {
        if (const std::string* file = fileOf(media)) {
            watch.watchLoosely(*file);
        }
    }
    return watch;
}

} // namespace

const std::string* fileOf(const MediaSource& media) {
    const auto* file = std::get_if<MediaFile>(&media.content);
    return file != nullptr ? &file->path : nullptr;
}

Workspace::Workspace(Revisions& revisions, std::function<void(const FileNames&)> onSaved)
    : revisions_(revisions), onSaved_(std::move(onSaved)),
      watcher_([this](const std::stop_token& stop) { keepWatch(stop); }) {}

std::shared_ptr<const Source> Workspace::open(const std::filesystem::path& path,
                                              const SourceOptions& options,
                                              const std::function<void(const Source&)>& prepare) {
    const std::scoped_lock reading(readingMutex_);
    const auto readAt = std::chrono::system_clock::now();
    auto source = std::make_shared<const Source>(path, options);
    if (prepare) {
        prepare(*source);
    }
    adopt(source, readAt, {});
    return source;
}

void Workspace::readAgain() {
    const std::shared_ptr<const Source> current = source();
    open(current->path(), current->options());
}

Workspace::Status Workspace::status() const {
    const std::scoped_lock lock(statusMutex_);
    return status_;
}

std::shared_ptr<const Source> Workspace::source() const {
    const std::scoped_lock lock(statusMutex_);
    if (!status_.source) {
        throw Error({.kind = DiagnosticKind::noSource,
                     .message = "nothing is open",
                     .cure = "open a source"});
    }
    return status_.source;
}

void Workspace::watchClosely(const FileNames& files) {
    const std::scoped_lock lock(watchMutex_);
    for (const std::string& file : files) {
        watch_.watchClosely(file);
    }
}

void Workspace::keepWatch(const std::stop_token& stop) {
    // A save shows after two of these at most: one to see it, one to see it at rest.
    constexpr std::chrono::milliseconds betweenPolls{100};
    while (!stop.stop_requested()) {
        std::this_thread::sleep_for(betweenPolls);
        const std::scoped_lock reading(readingMutex_);
        std::unique_lock lock(watchMutex_);
        const FileNames saved = watch_.poll();
        lock.unlock();
        if (!saved.empty()) {
            takeSave(saved);
            returnFreedMemory();
        }
    }
}

void Workspace::takeSave(const FileNames& saved) {
    onSaved_(saved);
    const Status last = status();
    // A file that was half saved is still so when another one is saved.
    FileNames unread = last.problem ? last.saved : FileNames{};
    unread.insert(saved.begin(), saved.end());

    std::optional<Diagnostic> problem;
    try {
        const auto readAt = std::chrono::system_clock::now();
        auto source = std::make_shared<const Source>(last.source->path(), last.source->options());
        problem = findHalfSaved(*source, unread);
        if (!problem) {
            adopt(std::move(source), readAt, unread);
            return;
        }
    } catch (const Error& error) {
        problem = error.diagnostic;
    } catch (const std::exception& error) {
        problem = Diagnostic{.kind = DiagnosticKind::internal, .message = error.what()};
    }
    const std::scoped_lock lock(statusMutex_);
    status_.saved = std::move(unread);
    status_.problem = std::move(problem);
    revisions_.announce();
}

void Workspace::adopt(std::shared_ptr<const Source> source, FileStamp::Time readAt,
                      FileNames saved) {
    const Status last = status();
    const bool isSame = last.source && isSameFile(last.source->place(), source->place());
    FileWatch watch = watchOf(source->score(), readAt);
    {
        const std::scoped_lock lock(watchMutex_);
        for (const std::string& file : isSame ? watch_.closelyWatched() : FileNames{}) {
            watch.watchClosely(file);
        }
        watch_ = std::move(watch);
    }
    const std::scoped_lock lock(statusMutex_);
    status_ = {.source = std::move(source),
               .opening = last.opening + (isSame ? 0 : 1),
               .reading = last.reading + 1,
               .saved = std::move(saved)};
    revisions_.announce();
}

} // namespace segue::server

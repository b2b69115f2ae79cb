#include "app/source.hpp"

#include "app/sources/locate.hpp"
#include "app/sources/readers.hpp"
#include "base/files.hpp"

namespace segue {

std::string_view nameOf(SourceKind kind) {
    constexpr std::array names{"project", "banks", "scene", "audio"};
    return names.at(static_cast<std::size_t>(kind));
}

Source::Source(std::filesystem::path path, SourceOptions options)
    : path_(std::move(path)), options_(std::move(options)) {
    const SourcePlace place = onlySourceAt(path_);
    kind_ = place.kind;
    place_ = place.path;
    if (kind_ != SourceKind::banks && !options_.mediaFolders.empty()) {
        diagnostics_.add(
            {.severity = Severity::note,
             .kind = DiagnosticKind::optionUnused,
             .message = "media folders are only searched for the streams of SoundBanks",
             .file = toUtf8(path_)});
    }
    score_ = readerOf(kind_).read(place_, options_, media_, diagnostics_);
    for (const std::string& file : score_.files) {
        stamps_[file] = stampOf(toPath(file));
    }
}

Source::Source(Score score, SourceKind kind, std::filesystem::path path)
    : path_(std::move(path)), place_(path_), kind_(kind), score_(std::move(score)) {}

bool Source::isAsRead(const std::string& file) const {
    const auto read = stamps_.find(file);
    const std::optional<FileStamp> now = stampOf(toPath(file));
    // Checking a file out changes its permissions, and nothing in it.
    return read != stamps_.end() && read->second && now && now->bytes == read->second->bytes &&
           now->modified == read->second->modified;
}

bool Source::owns(const std::filesystem::path& file) const {
    return files_.contains(file) || isSameFile(place_, file);
}

void Source::refuseAsOutput(const std::filesystem::path& output) const {
    if (owns(output)) {
        throw Error({.kind = DiagnosticKind::outputIsSource,
                     .message = "is one of the source's own files, which no output may replace",
                     .file = toUtf8(output),
                     .cure = "name another output"});
    }
}

} // namespace segue

#pragma once

#include "app/names/name_index.hpp"
#include "app/sources/source_files.hpp"
#include "base/file_stamp.hpp"
#include "media/media_store.hpp"

#include <filesystem>

namespace segue {

enum class SourceKind { project, banks, scene, audioFile };

/// "project", "banks", "scene" or "audio".
std::string_view nameOf(SourceKind kind);

struct SourceOptions {
    /// Of a project, or the platform folder of generated banks. Empty is the reader's choice.
    std::string platform;
    /// Of voices and localised banks. Empty is the reader's choice.
    std::string language;
    /// Where else to look for the streamed media of banks.
    std::vector<std::filesystem::path> mediaFolders;
    /// Threads for reading; 0 is one for each core.
    int jobs = 0;
};

/// What the user calls SOURCE, read and ready to play. Any number of threads may plan and render
/// from one, and they share its decoded media. It must outlive its plans and sessions.
class Source {
public:
    /// Opens onlySourceAt(path). Throws Error.
    explicit Source(std::filesystem::path path, SourceOptions options = {});
    /// For a Score made in memory, and already finished.
    Source(Score score, SourceKind kind, std::filesystem::path path = {});

    /// As given.
    const std::filesystem::path& path() const { return path_; }
    /// The same, or what was found in that folder.
    const std::filesystem::path& place() const { return place_; }
    const SourceOptions& options() const { return options_; }
    SourceKind kind() const { return kind_; }
    const Score& score() const { return score_; }
    const NameIndex& names() const { return names_; }
    MediaStore& media() const { return media_; }
    /// From reading it. What comes up while it plays belongs to the plan or the session.
    std::vector<Diagnostic> diagnostics() const { return diagnostics_.all(); }

    /// Whether one of Score::files is still as it was when it was read.
    bool isAsRead(const std::string& file) const;
    /// Whether it is one of its files or media, by any spelling or link.
    bool owns(const std::filesystem::path& file) const;
    /// Throws Error if writing `output` would replace one of its files or media.
    void refuseAsOutput(const std::filesystem::path& output) const;

private:
    std::filesystem::path path_;
    std::filesystem::path place_;
    SourceOptions options_;
    SourceKind kind_ = SourceKind::project;
    Diagnostics diagnostics_;
    Score score_;
    std::map<std::string, std::optional<FileStamp>> stamps_;
    NameIndex names_{score_};
    SourceFiles files_{score_};
    mutable MediaStore media_;
};

} // namespace segue

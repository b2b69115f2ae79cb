#include "app/source.hpp"

#include "app/names/names.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "media/open_media.hpp"
#include "readers/bank/bank_reader.hpp"
#include "readers/project/project_reader.hpp"
#include "readers/scene/scene_reader.hpp"

#include <utility>

namespace segue {
namespace {

namespace fs = std::filesystem;

Error badSource(const fs::path& path, std::string message, std::string cure) {
    return Error({.kind = DiagnosticKind::badSource,
                  .message = std::move(message),
                  .file = toUtf8(path),
                  .cure = std::move(cure)});
}

std::string extensionOf(const fs::path& path) {
    return toLower(toUtf8(path.extension()));
}

/// Those in `folder`, or failing that those nearest below it: a game keeps its project in a
/// subfolder.
std::vector<fs::path> findProjects(const fs::path& folder) {
    constexpr int deepest = 3;
    std::vector<fs::path> projects;
    std::vector<fs::path> level{folder};
    for (int depth = 0; depth < deepest && projects.empty(); ++depth) {
        for (const fs::path& searched : std::exchange(level, {})) {
            std::error_code error;
            for (const auto& entry : fs::directory_iterator(searched, error)) {
                if (toUtf8(entry.path().filename()).starts_with('.')) {
                    continue;
                }
                if (entry.is_directory(error)) {
                    level.push_back(entry.path());
                } else if (extensionOf(entry.path()) == ".wproj") {
                    projects.push_back(entry.path());
                }
            }
        }
    }
    std::ranges::sort(projects);
    return projects;
}

struct Located {
    SourceKind kind;
    fs::path path;
};

Located locateInFolder(const fs::path& folder) {
    const auto projects = findProjects(folder);
    if (projects.size() == 1) {
        return {SourceKind::project, projects.front()};
    }
    if (projects.size() > 1) {
        std::vector<std::string> names;
        std::ranges::transform(projects, std::back_inserter(names), toUtf8);
        throw badSource(folder, "holds several Wwise projects", "name one of " + listNames(names));
    }
    if (holdsBanks(folder)) {
        return {SourceKind::banks, folder};
    }
    std::vector<std::string> scenes;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(folder, error)) {
        if (extensionOf(entry.path()) == ".toml") {
            scenes.push_back(toUtf8(entry.path()));
        }
    }
    std::ranges::sort(scenes);
    throw badSource(folder, "holds no Wwise project and no SoundBanks",
                    scenes.empty()
                        ? "name the folder of a .wproj or of .bnk files, a scene or an audio file"
                        : "for a scene, name its file: " + listNames(scenes));
}

Located locateSource(const fs::path& path) {
    std::error_code error;
    if (fs::is_directory(path, error)) {
        return locateInFolder(path);
    }
    if (!fs::exists(path, error)) {
        throw badSource(path, path.empty() ? "the source's path is empty" : "does not exist",
                        "check the path");
    }
    const auto extension = extensionOf(path);
    if (extension == ".wproj") {
        return {SourceKind::project, path};
    }
    if (extension == ".toml") {
        return {SourceKind::scene, path};
    }
    if (hasAudioExtension(path)) {
        return {SourceKind::audioFile, path};
    }
    if (!holdsBanks(path)) {
        throw badSource(path, "is not a kind of file that Segue plays",
                        extension == ".wwu"
                            ? "name the .wproj that this work unit belongs to"
                            : "name a .wproj, a .bnk or .pck, a scene .toml or an audio file");
    }
    return {SourceKind::banks, path};
}

/// The banks play without it, so a project that cannot be read only costs their names.
std::optional<Score> readNamesForBanks(const fs::path& banks, int jobs, Diagnostics& diagnostics) {
    const auto project = projectBesideBanks(banks);
    if (!project) {
        return std::nullopt;
    }
    try {
        Diagnostics ignored;
        return readProject(*project, {.jobs = jobs}, ignored);
    } catch (const Error& error) {
        Diagnostic note = error.diagnostic;
        note.severity = Severity::note;
        note.message += ", so the banks take no names from this project";
        diagnostics.add(std::move(note));
        return std::nullopt;
    }
}

Score readLocated(const Located& source, const SourceOptions& options, MediaCatalog& media,
                  Diagnostics& diagnostics) {
    switch (source.kind) {
    case SourceKind::project:
        return readProject(source.path, {options.platform, options.language, options.jobs},
                           diagnostics);
    case SourceKind::banks: {
        const auto names = readNamesForBanks(source.path, options.jobs, diagnostics);
        return readBanks(source.path,
                         {.language = options.language,
                          .mediaFolders = options.mediaFolders,
                          .platform = options.platform,
                          .names = names ? &*names : nullptr},
                         diagnostics);
    }
    case SourceKind::scene:
        return readScene(source.path, media, diagnostics);
    case SourceKind::audioFile:
        break;
    }
    Score score = sceneOfAudioFile(source.path);
    // There is nothing else in it that could play.
    if (const auto& problem = media.info(score.media.front()).problem) {
        throw Error(*problem);
    }
    return score;
}

} // namespace

std::string_view nameOf(SourceKind kind) {
    constexpr std::array names{"project", "banks", "scene", "audio"};
    return names.at(static_cast<std::size_t>(kind));
}

std::optional<fs::path> findProjectFile(const fs::path& source) {
    if (std::error_code error;
        extensionOf(source) == ".wproj" && fs::is_regular_file(source, error)) {
        return source;
    }
    const auto projects = findProjects(source);
    return projects.size() == 1 ? std::optional(projects.front()) : std::nullopt;
}

Source::Source(fs::path path, SourceOptions options)
    : path_(std::move(path)), options_(std::move(options)) {
    const Located located = locateSource(path_);
    kind_ = located.kind;
    if (kind_ != SourceKind::banks && !options_.mediaFolders.empty()) {
        diagnostics_.add({.severity = Severity::note,
                          .kind = DiagnosticKind::optionUnused,
                          .message = "--media is only searched for the streams of SoundBanks",
                          .file = toUtf8(path_)});
    }
    score_ = readLocated(located, options_, media_, diagnostics_);
}

Source::Source(Score score, SourceKind kind, fs::path path)
    : path_(std::move(path)), kind_(kind), score_(std::move(score)) {}

void Source::refuseAsOutput(const fs::path& output) const {
    if (files_.contains(output) || isSameFile(path_, output)) {
        throw Error({.kind = DiagnosticKind::outputIsSource,
                     .message = "is one of the source's own files, which Segue only reads",
                     .file = toUtf8(output),
                     .cure = "name another output, which for a render is -o"});
    }
}

} // namespace segue

#include "app/sources/locate.hpp"

#include "app/names/names.hpp"
#include "app/sources/readers.hpp"
#include "base/files.hpp"
#include "readers/bank/bank_reader.hpp"
#include "readers/toml/toml_value.hpp"

#include <fmt/format.h>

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

/// One that cannot be read may well be meant as a scene, and must not be passed over.
bool mayBeScene(const fs::path& file) {
    try {
        return TomlValue::read(file).find("layers") != nullptr;
    } catch (const Error&) {
        return true;
    }
}

using FilesByKind = std::map<SourceKind, std::vector<fs::path>>;

/// Level by level, and by name. What lies below a project is its own. With
/// `stopsAtProjects`, no level below the first project is read, which in a game's folder is most.
FilesByKind filesBelow(const fs::path& top, bool stopsAtProjects) {
    FilesByKind files;
    std::set<fs::path> visited;
    std::vector<fs::path> level{top};
    while (!level.empty() && !(stopsAtProjects && files.contains(SourceKind::project))) {
        for (const fs::path& folder : std::exchange(level, {})) {
            std::error_code error;
            std::set<fs::directory_entry> entries;
            if (visited.insert(realPathOf(folder)).second) {
                entries.insert(fs::directory_iterator(folder, error), {});
            }
            std::erase_if(entries, [](const fs::directory_entry& entry) {
                return toUtf8(entry.path().filename()).starts_with('.');
            });
            std::vector<fs::path> below;
            bool hasProject = false;
            for (const fs::directory_entry& entry : entries) {
                const Reader* reader = readerOf(entry.path());
                if (entry.is_directory(error)) {
                    below.push_back(entry.path());
                } else if (reader != nullptr &&
                           (reader->kind != SourceKind::scene || mayBeScene(entry.path()))) {
                    files[reader->kind].push_back(entry.path());
                    hasProject = hasProject || reader->kind == SourceKind::project;
                }
            }
            level.insert(level.end(), below.begin(), hasProject ? below.begin() : below.end());
        }
    }
    return files;
}

/// Leaves in `files` only what is a source by itself, and returns the audio files that are not.
std::vector<fs::path> keepSources(const fs::path& folder, FilesByKind& files) {
    std::vector<fs::path>& audio = files[SourceKind::audioFile];
    std::vector<fs::path>& banks = files[SourceKind::banks];
    const bool hasProject = !files[SourceKind::project].empty();
    const bool isOfWwise = hasProject || !banks.empty();
    // The bank reader chooses among the platforms' folders.
    if (!banks.empty()) {
        banks = hasProject ? std::vector<fs::path>{}
                           : std::vector{holdsBanks(folder) ? folder : banks.front().parent_path()};
    }
    for (const fs::path& scene :
         audio.empty() ? std::vector<fs::path>{} : files[SourceKind::scene]) {
        try {
            const Source source(scene);
            std::erase_if(audio, [&](const fs::path& file) { return source.owns(file); });
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): it fails again when it is used
        }
    }
    std::erase_if(audio,
                  [&](const fs::path& file) { return isOfWwise && extensionOf(file) == ".wem"; });
    return isOfWwise ? std::exchange(audio, {}) : std::vector<fs::path>{};
}

std::string namesOf(std::span<const fs::path> files) {
    std::vector<std::string> names;
    std::ranges::transform(files, std::back_inserter(names), toUtf8);
    return listNames(names);
}

SourcePlace placeOfFile(const fs::path& path) {
    if (std::error_code error; !fs::exists(path, error)) {
        throw badSource(path, path.empty() ? "the source's path is empty" : "does not exist",
                        "check the path");
    }
    const Reader* reader = readerOf(path);
    if (reader == nullptr) {
        throw badSource(path, "is not a kind of file that Segue plays",
                        extensionOf(path) == ".wwu"
                            ? "name the .wproj that this work unit belongs to"
                            : "name a .wproj, a .bnk or .pck, a scene .toml or an audio file");
    }
    return {reader->kind, path};
}

Error holdsNoSource(const fs::path& folder) {
    return badSource(folder, "holds no Wwise project, SoundBanks, scene or audio file",
                     "check the path");
}

} // namespace

std::vector<SourcePlace> sourcesAt(const fs::path& path, Diagnostics& diagnostics) {
    if (std::error_code error; !fs::is_directory(path, error)) {
        return {placeOfFile(path)};
    }
    FilesByKind files = filesBelow(path, false);
    if (const std::vector<fs::path> loose = keepSources(path, files); !loose.empty()) {
        diagnostics.add(
            {.severity = Severity::note,
             .kind = DiagnosticKind::notHeard,
             .message = fmt::format("beside Wwise's files, {} left out: {}",
                                    loose.size() == 1 ? "an audio file is" : "audio files are",
                                    namesOf(loose)),
             .file = toUtf8(path),
             .cure = "name any that is a loop"});
    }
    std::vector<SourcePlace> places;
    for (const auto& [kind, paths] : files) {
        for (const fs::path& each : paths) {
            places.push_back({kind, each});
        }
    }
    if (places.empty()) {
        throw holdsNoSource(path);
    }
    return places;
}

SourcePlace onlySourceAt(const fs::path& path) {
    if (std::error_code error; !fs::is_directory(path, error)) {
        return placeOfFile(path);
    }
    FilesByKind files = filesBelow(path, true);
    keepSources(path, files);
    for (const auto& [kind, paths] : files) {
        if (paths.size() > 1) {
            constexpr std::array plurals{"Wwise projects", "sets of SoundBanks", "scenes",
                                         "audio files"};
            throw badSource(
                path, fmt::format("holds several {}", plurals.at(static_cast<std::size_t>(kind))),
                "name one of " + namesOf(paths));
        }
        if (!paths.empty()) {
            return {kind, paths.front()};
        }
    }
    throw holdsNoSource(path);
}

std::optional<fs::path> findProjectFile(const fs::path& path) {
    try {
        const SourcePlace place = onlySourceAt(path);
        return place.kind == SourceKind::project ? std::optional(place.path) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

} // namespace segue

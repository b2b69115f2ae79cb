#include "app/sources/readers.hpp"

#include "base/files.hpp"
#include "media/open_media.hpp"
#include "readers/bank/bank_reader.hpp"
#include "readers/project/project_reader.hpp"
#include "readers/scene/scene_reader.hpp"

namespace segue {
namespace {

namespace fs = std::filesystem;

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

Score openProject(const fs::path& path, const SourceOptions& options, MediaCatalog& /*media*/,
                  Diagnostics& diagnostics) {
    return readProject(path, {options.platform, options.language, options.jobs}, diagnostics);
}

Score openBanks(const fs::path& path, const SourceOptions& options, MediaCatalog& /*media*/,
                Diagnostics& diagnostics) {
    const auto names = readNamesForBanks(path, options.jobs, diagnostics);
    return readBanks(path,
                     {.language = options.language,
                      .mediaFolders = options.mediaFolders,
                      .platform = options.platform,
                      .names = names ? &*names : nullptr},
                     diagnostics);
}

Score openScene(const fs::path& path, const SourceOptions& /*options*/, MediaCatalog& media,
                Diagnostics& diagnostics) {
    return readScene(path, media, diagnostics);
}

Score openAudioFile(const fs::path& path, const SourceOptions& /*options*/, MediaCatalog& media,
                    Diagnostics& /*diagnostics*/) {
    Score score = sceneOfAudioFile(path);
    // There is nothing else in it that could play.
    if (const auto& problem = media.info(score.media.front()).problem) {
        throw Error(*problem);
    }
    return score;
}

constexpr std::array readers{
    Reader{SourceKind::project, [](const fs::path& file) { return extensionOf(file) == ".wproj"; },
           openProject},
    Reader{SourceKind::banks,
           [](const fs::path& file) {
               return extensionOf(file) == ".bnk" || extensionOf(file) == ".pck";
           },
           openBanks},
    Reader{SourceKind::scene, [](const fs::path& file) { return extensionOf(file) == ".toml"; },
           openScene},
    Reader{SourceKind::audioFile, hasAudioExtension, openAudioFile},
};

} // namespace

const Reader* readerOf(const fs::path& file) {
    const auto* found =
        std::ranges::find_if(readers, [&](const Reader& reader) { return reader.owns(file); });
    return found != readers.end() ? found : nullptr;
}

const Reader& readerOf(SourceKind kind) {
    return *std::ranges::find(readers, kind, &Reader::kind);
}

} // namespace segue

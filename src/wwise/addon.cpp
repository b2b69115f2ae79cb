#include "wwise/addon.hpp"

#include "base/diagnostics.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace segue::wwise {
namespace {

/// A project's add-on is shared with the team, so a copy of Segue that is kept in the project is
/// named from there.
std::string programForWwise(const AddonOptions& options) {
    const auto inProject = options.program.lexically_relative(options.projectFolder);
    if (options.projectFolder.empty() || inProject.empty() || *inProject.begin() == "..") {
        return toUtf8(options.program);
    }
    return toUtf8("${WwiseProjectRoot}" / inProject);
}

nlohmann::ordered_json commandFor(const MenuItem& item, const AddonOptions& options) {
    // Ids, because macOS hands this line to a shell, which would act on a name. Wwise quotes them
    // but not folders, and "/." keeps a folder's last backslash from escaping the quote.
    const auto arguments =
        fmt::format(R"(from-wwise {} "${{WwiseProjectRoot}}/." ${{id}}{})", item.action,
                    options.port ? fmt::format(" --wwise={}", *options.port) : "");
    return {{"id", fmt::format("segue.{}", item.action)},
            {"displayName", item.label},
            {"program", programForWwise(options)},
            {"args", arguments},
            {"startMode", "MultipleSelectionSingleProcessSpaceSeparated"},
            {"redirectOutputs", true},
            {"contextMenu",
             {{"basePath", "Segue"},
              {"visibleFor", "Event,MusicSegment,MusicPlaylistContainer,MusicSwitchContainer"}}}};
}

Error cannotChange(const std::filesystem::path& path, const std::error_code& error) {
    return Error({.kind = DiagnosticKind::unwritable,
                  .message = "cannot be changed: " + error.message(),
                  .file = toUtf8(path),
                  .cure = "check its permissions, or check it out of source control"});
}

} // namespace

std::filesystem::path addonFile(const std::filesystem::path& projectFolder) {
    const auto owner =
        projectFolder.empty() ? applicationDataFolder() / "Audiokinetic" / "Wwise" : projectFolder;
    return owner / "Add-ons" / "Commands" / "segue_commands.json";
}

void installAddon(const AddonOptions& options) {
    nlohmann::ordered_json addon{{"version", 2}};
    for (const MenuItem& item : menuItems) {
        addon["commands"].push_back(commandFor(item, options));
    }
    const auto file = addonFile(options.projectFolder);
    std::error_code error;
    std::filesystem::create_directories(file.parent_path(), error);
    if (error) {
        throw cannotChange(file.parent_path(), error);
    }
    // In ASCII, which reads the same whichever encoding Wwise assumes.
    writeFile(file, addon.dump(4, ' ', true) + "\n");
}

bool removeAddon(const std::filesystem::path& projectFolder) {
    const auto file = addonFile(projectFolder);
    std::error_code error;
    const bool removed = std::filesystem::remove(file, error);
    if (error) {
        throw cannotChange(file, error);
    }
    return removed;
}

} // namespace segue::wwise

#include "readers/project/project_file.hpp"

#include "base/files.hpp"
#include "base/text.hpp"
#include "readers/project/xml_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace segue::project {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> namesIn(pugi::xml_node list) {
    std::vector<std::string> names;
    for (const auto element : list) {
        names.emplace_back(attributeOf(element, "Name"));
    }
    return names;
}

std::string_view projectProperty(pugi::xml_node project, const char* name) {
    return valueOf(project.child("PropertyList").find_child_by_attribute("Name", name), {});
}

/// `usual` where the project has it, else the first.
std::string usualChoice(const std::vector<std::string>& offered, std::string_view usual) {
    const bool has = offered.empty() || std::ranges::find(offered, usual) != offered.end();
    return has ? std::string(usual) : offered.front();
}

std::string requestedChoice(const std::vector<std::string>& offered, std::string_view wanted,
                            std::string_view what, const fs::path& wproj) {
    for (const auto& name : offered) {
        if (equalsIgnoringCase(name, wanted)) {
            return name;
        }
    }
    throw Error({.kind = "unknown-name",
                 .message = fmt::format("has no {} \"{}\"", what, wanted),
                 .file = toUtf8(wproj),
                 .cure = fmt::format("choose one of: {}", fmt::join(offered, ", "))});
}

std::string originalsFolder(pugi::xml_node project, const fs::path& wproj) {
    const auto setting =
        textOf(project.child("MiscSettings").find_child_by_attribute("Name", "Originals"));
    const auto named = withForwardSlashes(setting.empty() ? "Originals" : setting);
    auto folder = wproj.parent_path() / toPath(named);
    // A drive letter names a folder on its author's machine, which may not be this one.
    std::error_code error;
    if (named.find(':') != std::string::npos && !fs::exists(folder, error)) {
        folder = wproj.parent_path() / "Originals";
    }
    return toUtf8((folder / "x").lexically_normal().parent_path());
}

void warnOfSchema(const XmlFile& xml, const fs::path& wproj, Diagnostics& diagnostics) {
    if (xml.schema() >= schema2016 && xml.schema() <= newestSchema) {
        return;
    }
    const bool newer = xml.schema() > newestSchema;
    diagnostics.add(
        {.severity = Severity::warning,
         .kind = newer ? "newer-schema" : "older-schema",
         .message = fmt::format("has schema {}, {} than the Wwise 2016.1 to 2025.1 that Segue "
                                "knows, so some settings may be misread",
                                xml.schema(), newer ? "newer" : "older"),
         .file = toUtf8(wproj),
         .cure = newer ? "look for a newer Segue" : "migrate a copy with a later Wwise"});
}

bool isSharedCategory(const fs::path& name) {
    constexpr std::array<std::string_view, 8> categories{
        "busses",     "effects", "game parameters", "master-mixer hierarchy",
        "modulators", "states",  "switches",        "triggers"};
    return std::ranges::binary_search(categories, toLower(toUtf8(name)));
}

bool isAudibleCategory(const fs::path& name) {
    constexpr std::array<std::string_view, 4> categories{"actor-mixer hierarchy", "containers",
                                                         "events", "interactive music hierarchy"};
    return isSharedCategory(name) || std::ranges::binary_search(categories, toLower(toUtf8(name)));
}

void addWorkUnits(const fs::path& category, std::vector<fs::path>& units) {
    std::error_code error;
    for (fs::recursive_directory_iterator entry(category, error), end; !error && entry != end;
         entry.increment(error)) {
        // Hidden names are Wwise's backups and caches, or the "._" twins that macOS leaves.
        const auto name = toLower(toUtf8(entry->path().filename()));
        if (name.starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (name.ends_with(".wwu")) {
            units.push_back(entry->path());
        }
    }
    if (error) {
        throw Error({.kind = "unreadable",
                     .message = "cannot be searched for work units: " + error.message(),
                     .file = toUtf8(category),
                     .cure = "check the permissions of the folders in it"});
    }
}

} // namespace

bool holdsSharedObjects(const fs::path& unit, const fs::path& wproj) {
    return isSharedCategory(*foldersOf(unit, wproj).begin());
}

fs::path foldersOf(const fs::path& unit, const fs::path& wproj) {
    const auto root = wproj.parent_path();
    return root.empty() ? unit.parent_path() : unit.parent_path().lexically_relative(root);
}

std::string withForwardSlashes(std::string_view path) {
    std::string portable(path);
    std::ranges::replace(portable, '\\', '/');
    return portable;
}

ProjectFile readProjectFile(const fs::path& wproj, const ProjectOptions& options,
                            Diagnostics& diagnostics) {
    const XmlFile xml(wproj);
    const auto project = xml.root().child("ProjectInfo").child("Project");
    if (!project) {
        throw Error({.kind = "not-wwise",
                     .message = "is a Wwise document, but not a project",
                     .file = toUtf8(wproj),
                     .cure = "name the .wproj file"});
    }
    warnOfSchema(xml, wproj, diagnostics);

    const auto platforms = namesIn(project.child("Platforms"));
    auto languages = namesIn(project.child("LanguageList"));
    std::erase_if(languages, [](const std::string& name) {
        return name == "SFX" || name == "External" || name == "Mixed";
    });
    // Up to 2017 the reference language is a number from a fixed list.
    const auto stored = projectProperty(project, "DefaultLanguage");
    const auto reference =
        usualChoice(languages, stored.empty() || parseNumber(stored) ? "English(US)" : stored);

    return {.platform = options.platform.empty()
                            ? usualChoice(platforms, "Windows")
                            : requestedChoice(platforms, options.platform, "platform", wproj),
            .language = options.language.empty()
                            ? reference
                            : requestedChoice(languages, options.language, "language", wproj),
            .referenceLanguage = reference,
            .originalsFolder = originalsFolder(project, wproj),
            .filtersUseHighest = projectProperty(project, "FilterBehavior") == "1",
            .defaults = Defaults(project.child("SharedValues")),
            .digest = xml.digest()};
}

} // namespace segue::project

namespace segue {

std::vector<std::filesystem::path> findWorkUnits(const std::filesystem::path& wproj) {
    const auto root = wproj.parent_path();
    std::vector<std::filesystem::path> units;
    std::error_code error;
    for (const auto& entry :
         std::filesystem::directory_iterator(root.empty() ? "." : root, error)) {
        if (project::isAudibleCategory(entry.path().filename()) && entry.is_directory(error)) {
            project::addWorkUnits(root / entry.path().filename(), units);
        }
    }
    std::ranges::sort(units);
    return units;
}

} // namespace segue

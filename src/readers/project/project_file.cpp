#include "readers/project/project_file.hpp"

#include "base/files.hpp"
#include "base/text.hpp"
#include "readers/project/xml_file.hpp"

#include <fmt/format.h>

#include <algorithm>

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
    throw Error({.kind = DiagnosticKind::unknownName,
                 .message = fmt::format("has no {} \"{}\"", what, wanted),
                 .file = toUtf8(wproj),
                 .cure = fmt::format("choose one of: {}", fmt::join(offered, ", "))});
}

std::string originalsFolder(pugi::xml_node project, const fs::path& wproj) {
    const auto setting =
        textOf(project.child("MiscSettings").find_child_by_attribute("Name", "Originals"));
    std::string named(setting.empty() ? "Originals" : setting);
    std::ranges::replace(named, '\\', '/');
    auto folder = wproj.parent_path() / toPath(named);
    // A drive letter names a folder on its author's machine, which may not be this one.
    std::error_code error;
    if (named.find(':') != std::string::npos && !fs::exists(folder, error)) {
        folder = wproj.parent_path() / "Originals";
    }
    return toUtf8((folder / "x").lexically_normal().parent_path());
}

bool removesDcOffsetByDefault(pugi::xml_node project) {
    const auto conversion =
        project.child("SharedValues").find_child_by_attribute("ClassName", "Conversion");
    return parseValue(projectProperty(conversion, "RemoveDCOffset")).value_or(0) != 0;
}

void warnOfSchema(const XmlFile& xml, const fs::path& wproj, Diagnostics& diagnostics) {
    if (xml.schema() >= schema2016 && xml.schema() <= newestSchema) {
        return;
    }
    const bool newer = xml.schema() > newestSchema;
    diagnostics.add(
        {.severity = Severity::warning,
         .kind = newer ? DiagnosticKind::newerSchema : DiagnosticKind::olderSchema,
         .message = fmt::format("has schema {}, {} than the Wwise 2016.1 to 2025.1 that Segue "
                                "knows, so some settings may be misread",
                                xml.schema(), newer ? "newer" : "older"),
         .file = toUtf8(wproj),
         .cure = newer ? "look for a newer Segue" : "migrate a copy with a later Wwise"});
}

} // namespace

ProjectFile readProjectFile(const fs::path& wproj, const ProjectOptions& options,
                            Diagnostics& diagnostics) {
    const XmlFile xml(wproj);
    const auto project = xml.root().child("ProjectInfo").child("Project");
    if (!project) {
        throw Error({.kind = DiagnosticKind::notWwise,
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
            .engineBuffer = xml.schema() >= schema2022 ? newerEngineBuffer : olderEngineBuffer,
            .removesDcOffset = removesDcOffsetByDefault(project),
            .defaults = Defaults(project.child("SharedValues"))};
}

} // namespace segue::project

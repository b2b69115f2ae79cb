#include "readers/project/unit_files.hpp"

#include "base/files.hpp"
#include "base/text.hpp"
#include "readers/project/project_reader.hpp"
#include "readers/project/xml_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

namespace segue::project {
namespace {

namespace fs = std::filesystem;

/// Nothing for a folder with no bearing on what is heard.
std::optional<Category> categoryOf(const fs::path& folder) {
    static const std::map<std::string, Category> categories{
        {"actor-mixer hierarchy", Category::audio},
        {"busses", Category::shared},
        {"containers", Category::audio},
        {"conversion settings", Category::shared},
        {"effects", Category::shared},
        {"events", Category::events},
        {"game parameters", Category::shared},
        {"interactive music hierarchy", Category::audio},
        {"master-mixer hierarchy", Category::shared},
        {"modulators", Category::shared},
        {"states", Category::shared},
        {"switches", Category::shared},
        {"triggers", Category::shared}};
    const auto found = categories.find(toLower(toUtf8(folder)));
    return found != categories.end() ? std::optional(found->second) : std::nullopt;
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
        throw Error({.kind = DiagnosticKind::unreadable,
                     .message = "cannot be searched for work units: " + error.message(),
                     .file = toUtf8(category),
                     .cure = "check the permissions of the folders in it"});
    }
}

UnitFile surveyUnit(const fs::path& path, const fs::path& root) {
    const auto folders =
        root.empty() ? path.parent_path() : path.parent_path().lexically_relative(root);
    const InputFile input(path);
    UnitFile file{.path = path,
                  .category = categoryOf(*folders.begin()).value_or(Category::audio),
                  .bytes = input.size()};
    for (const auto& folder : folders) {
        file.folders += '\\' + toUtf8(folder);
    }

    // pugixml keeps what it has parsed when the text runs out.
    std::array<std::byte, 2048> start{};
    pugi::xml_document document;
    document.load_buffer_inplace(start.data(), input.read(0, start));
    if (const auto unit = document.document_element().first_child().child("WorkUnit");
        unit.attribute("ID")) {
        file.key = keyOf(attributeOf(unit, "ID"));
        file.nested = attributeOf(unit, "PersistMode") == "Nested";
        file.namedAsItsUnit = equalsIgnoringCase(attributeOf(unit, "Name"), toUtf8(path.stem()));
    }
    return file;
}

void leaveOutCopies(std::vector<UnitFile>& files, Diagnostics& diagnostics) {
    std::map<GuidKey, UnitFile> originals;
    for (const UnitFile& file : files) {
        UnitFile& original = originals.try_emplace(file.key, file).first->second;
        if (file.namedAsItsUnit && !original.namedAsItsUnit) {
            original = file;
        }
    }
    std::erase_if(files, [&](const UnitFile& file) {
        const fs::path& original = originals.at(file.key).path;
        if (file.key == 0 || file.path == original) {
            return false;
        }
        diagnostics.add(
            {.severity = Severity::warning,
             .kind = DiagnosticKind::duplicateId,
             .message = fmt::format("is a copy of the work unit in {}, so it is left out",
                                    toUtf8(original)),
             .file = toUtf8(file.path),
             .cure = "merge what you need from it, and move it out of the project"});
        return true;
    });
}

} // namespace

std::vector<UnitFile> surveyWorkUnits(const fs::path& wproj, Diagnostics& diagnostics) {
    std::vector<UnitFile> files;
    for (const fs::path& path : findWorkUnits(wproj)) {
        files.push_back(surveyUnit(path, wproj.parent_path()));
    }
    if (files.empty()) {
        throw Error({.kind = DiagnosticKind::missingWorkUnit,
                     .message = "has no work units beside it",
                     .file = toUtf8(wproj),
                     .cure = "open the project where it lies, among its folders"});
    }
    leaveOutCopies(files, diagnostics);
    return files;
}

} // namespace segue::project

namespace segue {

std::vector<std::filesystem::path> findWorkUnits(const std::filesystem::path& wproj) {
    const auto root = wproj.parent_path();
    std::vector<std::filesystem::path> units;
    std::error_code error;
    for (const auto& entry :
         std::filesystem::directory_iterator(root.empty() ? "." : root, error)) {
        if (project::categoryOf(entry.path().filename()) && entry.is_directory(error)) {
            project::addWorkUnits(root / entry.path().filename(), units);
        }
    }
    std::ranges::sort(units);
    return units;
}

} // namespace segue

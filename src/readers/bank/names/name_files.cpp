// SoundbanksInfo.xml and the .txt files, and what all the formats of names share.

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "readers/bank/names/names.hpp"
#include "readers/bank/names/utf8.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <charconv>

namespace segue::bank {
namespace {

std::optional<Names::Kind> kindOfList(std::string_view list) {
    using enum Names::Kind;
    static const std::map<std::string_view, Names::Kind> kinds{
        {"Event", event},
        {"Events", event},
        {"IncludedEvents", event},
        {"Audio Bus", bus},
        {"Auxiliary Bus", bus},
        {"Busses", bus},
        {"AuxBusses", bus},
        {"IncludedAuxBusses", bus},
        {"Switch Group", switchGroup},
        {"SwitchGroups", switchGroup},
        {"State Group", stateGroup},
        {"StateGroups", stateGroup},
        {"Game Parameter", gameParameter},
        {"GameParameters", gameParameter},
        {"Trigger", trigger},
        {"Triggers", trigger},
        {"Effect plug-ins", plugin},
        {"Modulator Envelope", plugin},
        {"Modulator LFO", plugin},
        {"Custom", plugin},
        {"ShareSets", plugin},
        {"In Memory Audio", media},
        {"Streamed Audio", media},
        {"Source plug-ins", media},
        {"Media", media},
        {"StreamedFiles", media},
        {"IncludedMemoryFiles", media},
        {"MediaFilesNotInAnyBank", media},
        {"SoundBanks", Names::Kind::bank},
    };
    const auto found = kinds.find(list);
    return found != kinds.end() ? std::optional(found->second) : std::nullopt;
}

void readXmlList(pugi::xml_node list, ShortId owner, int depth, Names& names) {
    if (depth > limits::nesting) {
        return;
    }
    for (const pugi::xml_node element : list) {
        const ShortId id = parseId(element.attribute("Id").value());
        if (id != 0) {
            const char* name =
                element.attribute("Name").as_string(element.child_value("ShortName"));
            names.add(list.name(),
                      {id, asUtf8(name), asUtf8(element.attribute("ObjectPath").value()),
                       asUtf8(element.attribute("GUID").value())},
                      owner);
        }
        if (id != 0 && std::string_view(element.name()) == "File") {
            for (const char* place : {"Path", "CachePath"}) {
                names.media[id].paths.push_back(asUtf8(element.child_value(place)));
            }
        }
        readXmlList(element, id != 0 ? id : owner, depth + 1, names);
    }
}

} // namespace

ShortId parseId(std::string_view text) {
    ShortId id = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), id);
    return error == std::errc{} && end == text.data() + text.size() ? id : 0;
}

void Names::add(std::string_view list, const Identity& identity, ShortId owner) {
    if (identity.id == 0 || identity.name.empty()) {
        return;
    }
    if (list == "Switch" || list == "Switches") {
        values[{GroupRef::Kind::switchGroup, owner}].try_emplace(identity.id, identity);
    } else if (list == "State" || list == "States") {
        values[{GroupRef::Kind::stateGroup, owner}].try_emplace(identity.id, identity);
    } else if (const std::optional<Kind> kind = kindOfList(list)) {
        objects.try_emplace({*kind, identity.id}, identity);
        if (*kind == Kind::media && !identity.path.empty()) {
            // A source plug-in has a place of its own, below its sound.
            const std::size_t end =
                list == "Source plug-ins" ? identity.path.rfind('\\') : std::string::npos;
            media[identity.id].objectPaths.push_back(identity.path.substr(0, end));
        }
    }
}

const Identity* Names::find(Kind kind, ShortId id) const {
    const auto found = objects.find({kind, id});
    return found != objects.end() ? &found->second : nullptr;
}

bool readXmlNames(std::string text, Names& names) {
    pugi::xml_document document;
    if (!document.load_buffer_inplace(text.data(), text.size())) {
        return false;
    }
    readXmlList(document.document_element(), 0, 0, names);
    return true;
}

bool readTextNames(const std::string& text, Names& names) {
    std::vector<std::string_view> headings;
    const std::string utf8 = asUtf8(text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text);
    for (const std::string_view line : split(utf8, '\n')) {
        const std::vector<std::string_view> cells = split(line.substr(0, line.find('\r')), '\t');
        if (cells.size() < 3) {
            continue;
        }
        if (!cells.front().empty()) {
            headings = cells;
            continue;
        }
        const auto under = [&](std::string_view heading) {
            const auto column =
                static_cast<std::size_t>(std::ranges::find(headings, heading) - headings.begin());
            return column < std::min(headings.size(), cells.size()) ? trim(cells[column]) : "";
        };
        if (const ShortId id = parseId(under("ID")); id != 0) {
            const std::string_view group =
                under(headings.front() == "State" ? "State Group" : "Switch Group");
            names.add(headings.front(),
                      {id, std::string(under("Name")), std::string(under("Wwise Object Path"))},
                      hashName(group));
        }
    }
    return text.find('\0') == std::string::npos;
}

Names readNames(const std::vector<std::filesystem::path>& files, Diagnostics& diagnostics) {
    Names names;
    // The .txt files come last because their paths lack the hierarchy's name.
    for (const std::string_view extension : {".xml", ".json", ".txt"}) {
        for (const std::filesystem::path& file : files) {
            if (!equalsIgnoringCase(toUtf8(file.extension()), extension)) {
                continue;
            }
            std::string problem = "it is not well formed";
            try {
                const std::string text = readFile(file);
                refuseLfsPointer(text, file);
                if (extension == ".xml"    ? readXmlNames(text, names)
                    : extension == ".json" ? readJsonNames(text, names)
                                           : readTextNames(text, names)) {
                    continue;
                }
            } catch (const Error& error) {
                problem = error.diagnostic.message;
            }
            diagnostics.add({.severity = Severity::warning,
                             .kind = DiagnosticKind::unreadableNames,
                             .message = "no names are taken from this file: " + problem,
                             .file = toUtf8(file),
                             .cure = "generate the SoundBanks again"});
        }
    }
    return names;
}

} // namespace segue::bank

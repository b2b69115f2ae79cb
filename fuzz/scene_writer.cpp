// The input is TOML. A key is set in each of its first few tables and pieces, each time in the text
// as it came.

#include "writers/scene_writer.hpp"

#include "common/edge_numbers.hpp"
#include "common/require.hpp"
#include "readers/toml/toml_value.hpp"

#include <algorithm>
#include <map>

namespace segue::fuzz {
namespace {

/// Each value under its keys, of which each ends in a null.
using Values = std::map<std::string, std::string>;

std::string pathBelow(const std::string& path, const std::string& key) {
    return path + quoteToml(key) + '\0';
}

void addValues(const TomlValue& value, const std::string& path, Values& values) {
    if (value.isTable()) {
        for (const TomlValue& entry : value.entries()) {
            addValues(entry, pathBelow(path, entry.key()), values);
        }
    } else if (value.isList()) {
        for (int index = 0; const TomlValue& item : value.items()) {
            addValues(item, path + fmt::format("[{}]", index++), values);
        }
    } else {
        values[path] = value.asText();
    }
}

Values valuesOf(const TomlValue& value, const std::string& path = {}) {
    Values values;
    addValues(value, path, values);
    return values;
}

/// No key that Segue sets can hold a table, and a scene has no list of tables.
bool isPlain(const TomlValue& value) {
    return std::ranges::none_of(value.items(), &TomlValue::isTable);
}

struct Place {
    const TomlValue* value = nullptr;
    std::string path;
};

void addPlaces(const Place& within, int depth, std::vector<Place>& places) {
    for (const TomlValue& entry : within.value->entries()) {
        const Place place{&entry, pathBelow(within.path, entry.key())};
        places.push_back(place);
        if (entry.isTable() && depth < 4) {
            addPlaces(place, depth + 1, places);
        }
    }
}

Values wantedValues(Values values, const Place& place, const std::string& key) {
    const TomlValue& value = *place.value;
    const std::string changed = pathBelow(place.path, key);
    std::erase_if(values, [&](const auto& each) {
        return each.first.starts_with(value.isTable() ? changed : place.path);
    });
    if (!value.isTable()) {
        addValues(value, pathBelow(place.path, value.isList() ? "files" : "file"), values);
    }
    values[changed] = "new";
    return values;
}

bool mayBeRefused(const TomlValue& value, const std::string& key) {
    if (!value.isTable()) {
        return !isPlain(value);
    }
    const TomlValue* old = value.find(key);
    return old != nullptr ? !isPlain(*old) : std::ranges::none_of(value.entries(), isPlain);
}

void checkChange(const std::string& text, const TomlValue& top, const Place& place,
                 const std::string& key) {
    const std::string& table = place.value->fullKey();
    std::string edited;
    try {
        edited = editScene(text, "fuzz.toml", std::vector{SceneChange{table, key, "'new'"}});
    } catch (const Error& error) {
        require(error.diagnostic.kind == DiagnosticKind::ambiguousName ||
                    mayBeRefused(*place.value, key),
                error.what());
        return;
    }
    require(valuesOf(TomlValue::parse(edited, "fuzz.toml")) ==
                wantedValues(valuesOf(top), place, key),
            "it has the new value, and all the others");
    require(sceneValue(edited, "fuzz.toml", table, key) == "'new'", "the value reads back");
    if (const auto old = sceneValue(text, "fuzz.toml", table, key)) {
        require(editScene(edited, "fuzz.toml", std::vector{SceneChange{table, key, *old}}) == text,
                "the old value gives the old text");
        return;
    }
    for (std::size_t at = 0; const char c : text) {
        at = edited.find(c, at);
        require(at++ != std::string::npos, "a new key takes no byte away");
    }
}

} // namespace
} // namespace segue::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace segue;
    const std::string text(reinterpret_cast<const char*>(data), size);
    TomlValue top;
    try {
        top = TomlValue::parse(text, "fuzz.toml");
    } catch (const Error&) {
        return 0;
    }
    // The reader refuses a key with no name at the top, so no edit ever names one.
    if (top.find("") != nullptr) {
        return 0;
    }
    std::vector<fuzz::Place> places;
    fuzz::addPlaces({&top}, 0, places);
    places.resize(std::min<std::size_t>(places.size(), 12));
    for (const fuzz::Place& place : places) {
        fuzz::checkChange(text, top, place, size % 2 == 0 ? "volume" : "bars");
    }
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
    return segue::fuzz::mutateText(data, size, room, seed);
}

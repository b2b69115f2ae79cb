#include "app/preferences.hpp"

#include "app/script/script.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "readers/toml/toml_value.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

std::filesystem::path preferencesFile() {
    return configFolder() / "settings.toml";
}

std::string formatPreferences(const Preferences& preferences) {
    auto text = fmt::format("version = 1\neditor = {}\n", quoteToml(preferences.editor));
    if (preferences.length) {
        text += fmt::format("length = {}\n", quoteToml(formatExactTime(*preferences.length)));
    }
    text += "recent = [\n";
    for (const std::string& source : preferences.recentSources) {
        text += fmt::format("  {},\n", quoteToml(source));
    }
    return text + "]\n";
}

Preferences preferencesIn(const TomlValue& table) {
    Preferences preferences;
    table.checkVersion();
    table.allowOnly({"version", "editor", "length", "recent"});
    if (const TomlValue* editor = table.find("editor")) {
        preferences.editor = editor->text();
    }
    if (const TomlValue* length = table.find("length")) {
        // Version 0.1.0 stored lengths past the limit, which no render could use.
        if (parseTime(length->asText()) <= limits::duration) {
            preferences.length = length->time();
        }
    }
    if (const TomlValue* recent = table.find("recent")) {
        for (const TomlValue& source : recent->items()) {
            preferences.recentSources.push_back(source.text());
        }
    }
    return preferences;
}

} // namespace

void Preferences::addRecentSource(const std::filesystem::path& source) {
    constexpr std::size_t most = 12;
    std::error_code error;
    const auto path = toUtf8(std::filesystem::absolute(source, error).lexically_normal());
    std::erase(recentSources, path);
    recentSources.insert(recentSources.begin(), path);
    recentSources.resize(std::min(recentSources.size(), most));
}

Preferences loadPreferences() {
    std::error_code error;
    return std::filesystem::exists(preferencesFile(), error)
               ? preferencesIn(TomlValue::read(preferencesFile()))
               : Preferences{};
}

void updatePreferences(const std::function<void(Preferences&)>& change) {
    Preferences preferences = loadPreferences();
    const Preferences before = preferences;
    change(preferences);
    if (preferences == before) {
        return;
    }
    if (preferences.length &&
        (preferences.length->count <= 0 || *preferences.length > limits::duration)) {
        throw Error(
            {.kind = DiagnosticKind::badValue,
             .message = "a length must be above 0, and at most " + formatTime(limits::duration),
             .cure = "write one such as 15s, 2m or 1:30"});
    }
    std::error_code error;
    std::filesystem::create_directories(configFolder(), error);
    const FileLock lock(preferencesFile());
    preferences = loadPreferences();
    change(preferences);
    const auto text = formatPreferences(preferences);
    // A path that is not UTF-8 would leave a file that can never be read again.
    preferencesIn(TomlValue::parse(text, preferencesFile()));
    writeFile(preferencesFile(), text);
}

} // namespace segue

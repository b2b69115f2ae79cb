#include "app/preferences.hpp"

#include "app/script/script.hpp"
#include "base/environment.hpp"
#include "base/files.hpp"
#include "readers/toml/toml_value.hpp"

#include <fmt/format.h>

#include <mutex>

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
    Preferences preferences;
    std::error_code error;
    if (!std::filesystem::exists(preferencesFile(), error)) {
        return preferences;
    }
    const TomlValue table = TomlValue::read(preferencesFile());
    table.checkVersion();
    table.allowOnly({"version", "editor", "length", "recent"});
    if (const TomlValue* editor = table.find("editor")) {
        preferences.editor = editor->text();
    }
    if (const TomlValue* length = table.find("length")) {
        preferences.length = length->time();
    }
    if (const TomlValue* recent = table.find("recent")) {
        for (const TomlValue& source : recent->items()) {
            preferences.recentSources.push_back(source.text());
        }
    }
    return preferences;
}

void updatePreferences(const std::function<void(Preferences&)>& change) {
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    const Preferences before = loadPreferences();
    Preferences after = before;
    change(after);
    if (after != before) {
        const auto text = formatPreferences(after);
        // A path that is not UTF-8 would leave a file that can never be read again.
        TomlValue::parse(text, preferencesFile());
        std::error_code error;
        std::filesystem::create_directories(configFolder(), error);
        writeFile(preferencesFile(), text);
    }
}

} // namespace segue

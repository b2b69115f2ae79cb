#include "readers/toml/toml_value.hpp"

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

bool isControlCharacter(char c) {
    return static_cast<unsigned char>(c) < 0x20 || c == 0x7F;
}

std::string suggestAmong(std::string_view typed, const std::vector<std::string>& known) {
    if (const auto nearest = nearestName(typed, known)) {
        return fmt::format("did you mean \"{}\"?", *nearest);
    }
    return fmt::format("use one of {}", fmt::join(known, ", "));
}

} // namespace

const std::string& TomlValue::text() const {
    if (!isText()) {
        throw expected("text", "put it in quotes");
    }
    return std::get<std::string>(scalar_);
}

std::string TomlValue::asText() const {
    if (isBoolean()) {
        return boolean() ? "true" : "false";
    }
    if (isInteger()) {
        return fmt::to_string(std::get<std::int64_t>(scalar_));
    }
    return isNumber() ? fmt::to_string(std::get<double>(scalar_)) : text();
}

std::string TomlValue::amountText() const {
    std::string plain = isText() ? text() : "";
    for (const auto& [typographic, ascii] :
         {std::pair<std::string_view, const char*>{"\u00A0", " "},
          {"\u202F", " "},
          {"\u2212", "-"}}) {
        for (auto at = plain.find(typographic); at != std::string::npos;
             at = plain.find(typographic, at)) {
            plain.replace(at, typographic.size(), ascii);
        }
    }
    return plain;
}

bool TomlValue::boolean() const {
    if (!isBoolean()) {
        throw expected("true or false", "write one of those, without quotes");
    }
    return std::get<bool>(scalar_);
}

double TomlValue::number(double lowest, double highest) const {
    if (isNumber()) {
        const double value = isInteger() ? static_cast<double>(std::get<std::int64_t>(scalar_))
                                         : std::get<double>(scalar_);
        if (value >= lowest && value <= highest) {
            return value;
        }
    }
    throw expected(fmt::format("a number from {} to {}", lowest, highest),
                   isText() ? "write it without quotes" : "choose one in that range");
}

std::int64_t TomlValue::integer(std::int64_t lowest, std::int64_t highest) const {
    const auto* value = std::get_if<std::int64_t>(&scalar_);
    if (value == nullptr || *value < lowest || *value > highest) {
        throw expected(fmt::format("a whole number from {} to {}", lowest, highest),
                       isText() ? "write it without quotes" : "choose one in that range");
    }
    return *value;
}

Milliseconds TomlValue::time() const {
    if (isNumber()) {
        return fromSeconds(number(0, limits::duration.seconds()));
    }
    const auto time = parseTime(amountText());
    if (!time) {
        throw expected("a time", R"(write it as "250ms", "1.5s", "2m" or "1:30")");
    }
    if (*time > limits::duration) {
        throw expected("at most " + formatTime(limits::duration), "choose a shorter time");
    }
    return *time;
}

std::filesystem::path TomlValue::path() const {
    std::string name = text();
    if (name.empty()) {
        throw error("is empty", "give the path of a file");
    }
    // In "sounds\rain.wav", TOML reads a carriage return.
    if (std::ranges::any_of(name, isControlCharacter)) {
        throw error("has a backslash that TOML reads as a control character",
                    "write paths with / instead of \\, or put them in 'single quotes'");
    }
    std::ranges::replace(name, '\\', '/');
    return file_->parent_path() / toPath(name);
}

std::size_t TomlValue::choice(std::initializer_list<std::string_view> words) const {
    const std::vector<std::string> known(words.begin(), words.end());
    const std::string typed = asText();
    for (std::size_t i = 0; i < known.size(); ++i) {
        if (equalsIgnoringCase(trim(typed), known[i])) {
            return i;
        }
    }
    throw error(fmt::format("cannot be {}", quoteToml(typed)), suggestAmong(typed, known));
}

std::span<const TomlValue> TomlValue::items() const {
    return isList() ? std::span(children_) : std::span(this, 1);
}

std::span<const TomlValue> TomlValue::entries() const {
    if (!isTable()) {
        throw expected("a table", fmt::format("put its keys under a line [{}]", fullKey_));
    }
    return children_;
}

const TomlValue* TomlValue::find(std::string_view key) const {
    const auto all = entries();
    const auto entry = std::ranges::find(all, key, &TomlValue::key_);
    return entry == all.end() ? nullptr : &*entry;
}

const TomlValue& TomlValue::require(std::string_view key) const {
    const TomlValue* value = find(key);
    if (value == nullptr) {
        throw error(fmt::format("has no \"{}\"", key), "add that key");
    }
    return *value;
}

void TomlValue::allowOnly(const std::vector<std::string>& keys) const {
    for (const TomlValue& entry : entries()) {
        if (std::ranges::find(keys, entry.key_) == keys.end()) {
            throw entry.error("unknown key", suggestAmong(entry.key_, keys));
        }
    }
}

void TomlValue::checkVersion(int newest) const {
    const TomlValue* version = find("version");
    if (version != nullptr && version->integer(1, INT32_MAX) > newest) {
        throw version->error(fmt::format("the file is of version {}, and this Segue reads up to {}",
                                         version->asText(), newest),
                             "update Segue");
    }
}

Diagnostic TomlValue::diagnostic(Severity severity, std::string message, std::string cure) const {
    return {.severity = severity,
            .kind = DiagnosticKind::badValue,
            .message = std::move(message),
            .file = toUtf8(*file_),
            .line = line(),
            .object = fullKey_,
            .cure = std::move(cure)};
}

Error TomlValue::error(std::string message, std::string cure) const {
    return Error(diagnostic(Severity::error, std::move(message), std::move(cure)));
}

Error TomlValue::expected(std::string_view what, std::string cure) const {
    std::string found = isList() ? "a list" : "a table";
    if (shape_ == Shape::scalar) {
        found = isText() ? quoteToml(std::get<std::string>(scalar_)) : asText();
    }
    return error(fmt::format("must be {}, not {}", what, found), std::move(cure));
}

std::string quoteToml(std::string_view text) {
    std::string quoted = "\"";
    for (const char c : text) {
        if (isControlCharacter(c)) {
            quoted += fmt::format("\\u{:04X}", static_cast<int>(c));
            continue;
        }
        if (c == '"' || c == '\\') {
            quoted += '\\';
        }
        quoted += c;
    }
    return quoted + '"';
}

} // namespace segue

#pragma once

#include "base/diagnostics.hpp"
#include "base/time.hpp"

#include <filesystem>
#include <memory>
#include <span>
#include <variant>
#include <vector>

namespace segue {

/// A value in a TOML file, read strictly: whatever is not as expected throws an Error that gives
/// the file, the line, the key and the cure.
class TomlValue {
public:
    /// Both count from 1.
    struct Place {
        int line = 0;
        int column = 0;
    };

    /// These two give the top table. `file` is for messages and for relative paths.
    static TomlValue parse(std::string_view text, const std::filesystem::path& file);
    static TomlValue read(const std::filesystem::path& file);

    /// The last part of its key; an item of a list has the list's.
    const std::string& key() const { return key_; }
    /// With those of the tables around it: "layers.rain.file".
    const std::string& fullKey() const { return fullKey_; }
    int line() const { return begin_.line; }
    /// Where the value is written, and the last part of its key.
    Place begin() const { return begin_; }
    Place end() const { return end_; }
    Place keyPlace() const { return keyPlace_; }
    /// A table in braces.
    bool isInline() const { return isInline_; }

    bool isText() const { return std::holds_alternative<std::string>(scalar_); }
    bool isBoolean() const { return std::holds_alternative<bool>(scalar_); }
    bool isInteger() const { return std::holds_alternative<std::int64_t>(scalar_); }
    bool isNumber() const { return isInteger() || std::holds_alternative<double>(scalar_); }
    bool isList() const { return shape_ == Shape::list; }
    bool isTable() const { return shape_ == Shape::table; }

    const std::string& text() const;
    /// Text as it is, or a number or a boolean written out.
    std::string asText() const;
    /// For an amount with a unit: text with its typographic spaces and minus signs made plain.
    /// Empty for any other kind of value.
    std::string amountText() const;
    bool boolean() const;
    double number(double lowest, double highest) const;
    std::int64_t integer(std::int64_t lowest, std::int64_t highest) const;
    /// Text for parseTime, or a number of seconds. At most limits::duration.
    Milliseconds time() const;
    /// Relative to the file's folder, with either kind of slash.
    std::filesystem::path path() const;
    /// The position among `words` of its text, in any letter case.
    std::size_t choice(std::initializer_list<std::string_view> words) const;
    /// A list's items. Any other value stands for a list of itself.
    std::span<const TomlValue> items() const;

    /// A table's values, in the order of the file.
    std::span<const TomlValue> entries() const;
    /// Null if the table lacks the key.
    const TomlValue* find(std::string_view key) const;
    const TomlValue& require(std::string_view key) const;
    /// Refuses any other key, and names the nearest of these.
    void allowOnly(const std::vector<std::string>& keys) const;
    /// Refuses a `version` above `newest`. Call it before allowOnly, whose list must have
    /// "version".
    void checkVersion(int newest = 1) const;

    /// About this value, for the caller's own checks.
    Diagnostic diagnostic(Severity severity, std::string message, std::string cure) const;
    Error error(std::string message, std::string cure) const;

private:
    friend class TomlConverter;
    enum class Shape { scalar, list, table };

    Error expected(std::string_view what, std::string cure) const;

    std::shared_ptr<const std::filesystem::path> file_;
    std::string key_;
    /// With the keys of the tables that it is in.
    std::string fullKey_;
    Place begin_;
    Place end_;
    Place keyPlace_;
    bool isInline_ = false;
    Shape shape_ = Shape::scalar;
    std::variant<std::monostate, bool, std::int64_t, double, std::string> scalar_;
    std::vector<TomlValue> children_;
};

/// `text` in quotes and escaped, to be written as a TOML value or key.
std::string quoteToml(std::string_view text);

} // namespace segue

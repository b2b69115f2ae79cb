#include "readers/toml/toml_value.hpp"

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

namespace segue {

/// Copies the library's tree into ours, so that no other file need compile its header.
class TomlConverter {
public:
    static TomlValue convertTop(const toml::table& table, const std::filesystem::path& file) {
        TomlValue top;
        top.file_ = std::make_shared<const std::filesystem::path>(file);
        fill(top, table, 0);
        top.begin_ = {};
        return top;
    }

private:
    static TomlValue::Place placeOf(toml::source_position position) {
        return {static_cast<int>(position.line), static_cast<int>(position.column)};
    }

    static void fill(TomlValue& value, const toml::node& node, int depth) {
        value.begin_ = placeOf(node.source().begin);
        value.end_ = placeOf(node.source().end);
        if (depth > limits::nesting) {
            throw value.error(fmt::format("is nested more than {} deep", limits::nesting),
                              "check that it is the right file");
        }
        if (const auto* table = node.as_table()) {
            value.shape_ = TomlValue::Shape::table;
            value.isInline_ = table->is_inline();
            for (const auto& [key, inner] : inFileOrder(*table)) {
                const std::string name(key->str());
                const auto full = value.fullKey_.empty() ? name : value.fullKey_ + '.' + name;
                fill(addChild(value, name, full), *inner, depth + 1);
                value.children_.back().keyPlace_ = placeOf(key->source().begin);
            }
        } else if (const auto* list = node.as_array()) {
            value.shape_ = TomlValue::Shape::list;
            for (const toml::node& item : *list) {
                fill(addChild(value, value.key_, value.fullKey_), item, depth + 1);
            }
        } else if (const auto* text = node.as_string()) {
            value.scalar_ = text->get();
        } else if (const auto* integer = node.as_integer()) {
            value.scalar_ = integer->get();
        } else if (const auto* number = node.as_floating_point()) {
            value.scalar_ = number->get();
        } else if (const auto* flag = node.as_boolean()) {
            value.scalar_ = flag->get();
        } else {
            throw value.error("is read by TOML as a date or a time of day", "put it in quotes");
        }
    }

    static TomlValue& addChild(TomlValue& parent, const std::string& key, const std::string& full) {
        TomlValue& child = parent.children_.emplace_back();
        child.file_ = parent.file_;
        child.key_ = key;
        child.fullKey_ = full;
        return child;
    }

    static std::vector<std::pair<const toml::key*, const toml::node*>>
    inFileOrder(const toml::table& table) {
        std::vector<std::pair<const toml::key*, const toml::node*>> entries;
        for (const auto& [key, node] : table) {
            entries.emplace_back(&key, &node);
        }
        std::ranges::stable_sort(entries, {}, [](const auto& entry) {
            return std::pair(entry.first->source().begin.line, entry.first->source().begin.column);
        });
        return entries;
    }
};

namespace {

Error notToml(const std::filesystem::path& file, std::size_t line, std::string message,
              std::string cure) {
    return Error({.kind = DiagnosticKind::syntax,
                  .message = std::move(message),
                  .file = toUtf8(file),
                  .line = static_cast<int>(line),
                  .cure = std::move(cure)});
}

std::string syntaxCure(std::string_view problem, std::string_view line) {
    const auto has = [](std::string_view text, std::string_view part) {
        return text.find(part) != std::string_view::npos;
    };
    if (has(problem, "utf-8")) {
        return "save the file as UTF-8";
    }
    if (has(problem, "redefine")) {
        return "give each key and each table once";
    }
    if (has(problem, "nested value depth")) {
        return "check that it is the right file";
    }
    if (line.starts_with("```")) {
        return "remove the lines of ``` that were pasted with the text";
    }
    if (has(trim(line), "\r")) {
        return "save the file with LF or CRLF line endings";
    }
    if (has(line, "\\")) {
        return "write paths with / instead of \\, or put them in 'single quotes'";
    }
    if (has(line, "\u201C") || has(line, "\u2018")) {
        return "replace the curly quotes by straight ones";
    }
    if (has(line, "\u00A0")) {
        return "replace the no-break space by an ordinary one";
    }
    return R"(write key = value, with text, times and accented names in "quotes" and a point in )"
           "decimals";
}

} // namespace

TomlValue TomlValue::parse(std::string_view text, const std::filesystem::path& file) {
    requireUtf8Text(text, file);
    // The library recurses once for each part of a dotted key, with no limit of its own.
    constexpr std::ptrdiff_t mostDotsInLine = 2000;
    const auto lines = split(text, '\n');
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (std::ranges::count(lines[i], '.') > mostDotsInLine) {
            throw notToml(file, i + 1, "the line is too long", "break it into several");
        }
    }
    try {
        return TomlConverter::convertTop(toml::parse(text), file);
    } catch (const toml::parse_error& error) {
        const std::size_t line = error.source().begin.line;
        std::string_view problem = error.description();
        if (const auto colon = problem.find(": "); colon != std::string_view::npos) {
            problem.remove_prefix(colon + 2);
        }
        throw notToml(file, line, fmt::format("is not valid TOML: {}", problem),
                      syntaxCure(problem, line - 1 < lines.size() ? lines[line - 1] : ""));
    }
}

TomlValue TomlValue::read(const std::filesystem::path& file) {
    return parse(readFile(file), file);
}

} // namespace segue

#include "writers/scene_writer.hpp"

#include "base/files.hpp"
#include "readers/toml/toml_value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

std::string timeValue(Milliseconds time) {
    return fmt::format("\"{}ms\"", std::round(time.count * 1000) / 1000);
}

SceneChange cueChange(const Score& score, const Node& segment, const Edit& edit) {
    const Milliseconds at = std::get<Milliseconds>(edit.after);
    const double bars = at.count / segment.clock.value.bar().count;
    // With bars, what lies after them rings on.
    if (edit.object.part == Edit::Part::exitCue && segment.clock.owner == segment.parent &&
        std::abs(bars * 4 - std::round(bars * 4)) < 1e-4) {
        return {segment.identity.key, "bars", fmt::format("{:g}", std::round(bars * 4) / 4)};
    }
    const Clip& clip =
        score.nodes.at(segment.children.at(0)).as<Track>()->subTracks.at(0).clips.at(0);
    return {segment.identity.key,
            edit.object.part == Edit::Part::exitCue ? "loop_end" : "loop_start",
            timeValue(clip.begin + at)};
}

/// An empty key is for an edit that another one's key takes with it.
std::optional<SceneChange> sceneChangeOf(const Score& score, const Edit& edit) {
    const Node& node = score.nodes.at(edit.object.node);
    const std::string& table = node.identity.key;
    switch (edit.field) {
    case Edit::Field::volume: {
        const auto volume = node.settings.find(Property::volume);
        const bool isRange = volume != node.settings.end() && volume->second.slider.maxOffset != 0;
        const bool hasOwnTable =
            node.parent == 0 || score.nodes.at(node.parent).identity.key != table;
        return hasOwnTable && !isRange
                   ? std::optional(SceneChange{
                         table, "volume",
                         fmt::format("\"{:g} dB\"", std::get<Decibels>(edit.after).value)})
                   : std::nullopt;
    }
    case Edit::Field::loopStart:
    case Edit::Field::loopEnd:
        return SceneChange{table, edit.field == Edit::Field::loopStart ? "loop_start" : "loop_end",
                           fmt::format("\"{} frames\"", std::get<FramePos>(edit.after).index)};
    case Edit::Field::loopCrossfade:
        return SceneChange{table, "crossfade", timeValue(std::get<Milliseconds>(edit.after))};
    case Edit::Field::fadeTime:
        return node.as<MusicSwitch>()
                   ? std::optional(SceneChange{table, "crossfade",
                                               timeValue(std::get<Milliseconds>(edit.after))})
                   : std::nullopt;
    case Edit::Field::time:
        return cueChange(score, node, edit);
    case Edit::Field::tempo:
        return SceneChange{table, "tempo",
                           fmt::format("{:g}", std::get<Edit::Tempo>(edit.after).perMinute)};
    case Edit::Field::fadeOffset:
    case Edit::Field::fadeCurve:
    case Edit::Field::overrideClock:
        return SceneChange{};
    default:
        return edit.field == Edit::Field::trimEnd && edit.object.part == Edit::Part::clip
                   ? std::optional(SceneChange{})
                   : std::nullopt;
    }
}

/// A value, and how a key that is added to it has to be written.
struct FoundTable {
    const TomlValue* value = nullptr;
    /// Set within braces: the dotted names that lead from the nearest ones to it.
    std::optional<std::string> namesInBraces;
};

void collectTables(const FoundTable& within, const std::string& key,
                   std::vector<FoundTable>& found) {
    for (const TomlValue& entry : within.value->entries()) {
        FoundTable inner{&entry};
        if (entry.isInline() || within.namesInBraces) {
            inner.namesInBraces =
                entry.isInline() ? "" : *within.namesInBraces + quoteToml(entry.key()) + '.';
        }
        if (entry.fullKey() == key) {
            found.push_back(inner);
        } else if (entry.isTable()) {
            collectTables(inner, key, found);
        }
    }
}

FoundTable findTable(const TomlValue& top, const std::string& key) {
    std::vector<FoundTable> found;
    collectTables({&top}, key, found);
    if (found.size() > 1) {
        Diagnostic twice = found.back().value->diagnostic(
            Severity::error, "is the full name of two things", "take the dot out of its name");
        twice.kind = DiagnosticKind::ambiguousName;
        throw Error(twice);
    }
    return found.empty() ? FoundTable{} : found.front();
}

/// A table need not be written in one piece, and nor need a list of them.
bool isPlain(const TomlValue& value) {
    return std::ranges::none_of(value.items(), &TomlValue::isTable);
}

bool hasPlaceFor(const TomlValue& table, const std::string& key) {
    if (!table.isTable()) {
        return isPlain(table);
    }
    const TomlValue* old = table.find(key);
    return old != nullptr ? isPlain(*old) : std::ranges::any_of(table.entries(), isPlain);
}

/// TOML counts columns in characters, and after any byte order mark.
std::size_t byteAt(std::string_view text, TomlValue::Place place) {
    std::size_t at = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    for (int line = 1; line < place.line; ++line) {
        at = text.find('\n', at) + 1;
    }
    for (int column = 1; column < place.column && at < text.size(); ++column) {
        ++at;
        while (at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80) {
            ++at;
        }
    }
    return at;
}

void setKey(std::string& text, const std::filesystem::path& file, const SceneChange& change) {
    const TomlValue top = TomlValue::parse(text, file);
    const auto [table, namesInBraces] = findTable(top, change.table);
    if (table == nullptr || !hasPlaceFor(*table, change.key)) {
        throw Error({.kind = DiagnosticKind::changedSince,
                     .message = "no longer has " + change.table,
                     .file = toUtf8(file),
                     .cure = "check again"});
    }
    const std::string line = fmt::format("{} = {}", change.key, change.value);
    const auto rangeOf = [&](const TomlValue& value) {
        return std::pair(byteAt(text, value.begin()), byteAt(text, value.end()));
    };
    if (!table->isTable()) {
        // A piece that is only its files.
        const auto [from, to] = rangeOf(*table);
        text.replace(from, to - from,
                     fmt::format("{{ {} = {}, {} }}", table->isList() ? "files" : "file",
                                 text.substr(from, to - from), line));
    } else if (const TomlValue* old = table->find(change.key)) {
        const auto [from, to] = rangeOf(*old);
        text.replace(from, to - from, change.value);
    } else if (const TomlValue& last =
                   *std::find_if(table->entries().rbegin(), table->entries().rend(), isPlain);
               namesInBraces) {
        text.insert(rangeOf(last).second, ", " + *namesInBraces + line);
    } else {
        // It takes the indentation of its neighbour, and the dotted names ahead of that one's key.
        const std::size_t start = byteAt(text, {last.keyPlace().line, 1});
        const std::string lead = text.substr(start, byteAt(text, last.keyPlace()) - start);
        text.insert(std::min(text.find_first_of("\r\n", rangeOf(last).second), text.size()),
                    (text.find("\r\n") != std::string::npos ? "\r\n" : "\n") + lead + line);
    }
}

} // namespace

std::optional<std::vector<SceneChange>> sceneChangesOf(const Score& score,
                                                       std::span<const Edit> edits) {
    std::vector<SceneChange> changes;
    for (const Edit& edit : edits) {
        const std::optional<SceneChange> change = sceneChangeOf(score, edit);
        if (!change) {
            return std::nullopt;
        }
        const auto isSame = [&](const SceneChange& other) {
            return other.table == change->table && other.key == change->key;
        };
        if (!change->key.empty() && std::ranges::none_of(changes, isSame)) {
            changes.push_back(*change);
        }
    }
    return changes.empty() && !edits.empty() ? std::nullopt : std::optional(changes);
}

std::string editScene(std::string text, const std::filesystem::path& file,
                      std::span<const SceneChange> changes) {
    for (const SceneChange& change : changes) {
        setKey(text, file, change);
    }
    return text;
}

std::optional<std::string> sceneValue(std::string_view text, const std::filesystem::path& file,
                                      const std::string& table, std::string_view key) {
    const TomlValue top = TomlValue::parse(text, file);
    const TomlValue* found = findTable(top, table).value;
    const TomlValue* value = found != nullptr && found->isTable() ? found->find(key) : nullptr;
    if (value == nullptr || !isPlain(*value)) {
        return std::nullopt;
    }
    const std::size_t from = byteAt(text, value->begin());
    return std::string(text.substr(from, byteAt(text, value->end()) - from));
}

} // namespace segue

#include "check/inspections/inspection.hpp"

#include "base/text.hpp"
#include "sequencer/music/combinations.hpp"
#include "sequencer/music/rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace segue {
namespace {

bool meansSilence(std::string_view name) {
    constexpr std::array<std::string_view, 10> words{"none", "nothing", "off", "silence", "silent",
                                                     "stop", "mute",    "no",  "nomusic", "empty"};
    std::string lower = toLower(name);
    std::ranges::replace(lower, ' ', '_');
    return std::ranges::any_of(split(lower, '_'), [&](std::string_view part) {
        return std::ranges::find(words, part) != words.end();
    });
}

bool holdsSegment(const PlaylistItem& item) {
    return item.segment != 0 || std::ranges::any_of(item.children, holdsSegment);
}

/// An empty segment is the usual way to write a rest, so only containers count.
bool isEmptyTarget(const Node* target) {
    if (target == nullptr) {
        return true;
    }
    const auto* playlist = target->as<Playlist>();
    const auto* container = target->as<MusicSwitch>();
    return (playlist != nullptr && !holdsSegment(playlist->root)) ||
           (container != nullptr && container->entries.empty());
}

/// A nested container need not answer values that its ancestors send elsewhere.
bool isRoutedHere(const Score& score, const Node& node, const GroupValues& values) {
    const Node* parent = score.node(node.parent);
    const auto* outer = parent != nullptr ? parent->as<MusicSwitch>() : nullptr;
    if (outer == nullptr) {
        return true;
    }
    const auto leadsHere = [&](const MusicSwitch::Entry& entry) {
        auto path = entry.path;
        for (std::size_t at = 0; at < std::min(path.size(), outer->arguments.size()); ++at) {
            if (const auto set = values.find(outer->arguments[at]); set != values.end()) {
                path[at] = set->second;
            }
        }
        return entry.target == node.identity.id &&
               std::ranges::count(matchEntries(*outer, path), &entry) > 0;
    };
    return std::ranges::any_of(outer->entries, leadsHere) && isRoutedHere(score, *parent, values);
}

/// For each argument, its values but those whose names ask for silence.
std::vector<std::vector<ShortId>> valuesToTry(const Score& score, const MusicSwitch& container,
                                              const ValueSet& neverSet) {
    std::vector<std::vector<ShortId>> choices;
    for (const GroupRef argument : container.arguments) {
        auto& values = choices.emplace_back();
        if (const Group* group = score.group(argument)) {
            for (const Identity& value : group->values) {
                if (value.id != stateNone && !meansSilence(value.name) &&
                    !neverSet.contains({argument, value.id})) {
                    values.push_back(value.id);
                }
            }
        }
    }
    return choices;
}

struct Silences {
    std::vector<std::string> names;
    std::vector<std::string> ids;

    void add(const Score& score, const MusicSwitch& container, const std::vector<ShortId>& path) {
        std::vector<std::string> parts;
        for (std::size_t at = 0; at < path.size(); ++at) {
            const GroupRef group = container.arguments[at];
            parts.push_back(score.groupName(group) + "=" + score.valueName(group, path[at]));
        }
        names.push_back(fmt::format("{}", fmt::join(parts, " with ")));
        ids.push_back(fmt::format("{}", fmt::join(path, ".")));
    }
};

void reportSilences(Inspection& inspection, const Node& container, Silences silences,
                    Diagnostic wording) {
    if (silences.names.empty()) {
        return;
    }
    std::ranges::sort(silences.ids);
    wording.kind = DiagnosticKind::silentSwitch;
    wording.message =
        fmt::format("nothing plays for {}: {}", listed(silences.names), wording.message);
    inspection.report(container.identity,
                      {std::move(wording), fmt::format("{}", fmt::join(silences.ids, ","))});
}

} // namespace

void inspectEntries(Inspection& inspection, const Node& container) {
    const Score& score = inspection.score;
    const auto& body = *container.as<MusicSwitch>();
    if (body.arguments.empty()) {
        return;
    }
    const auto paths = allCombinations(valuesToTry(score, body, inspection.options.neverSet));
    if (!paths) {
        inspection.report(
            container.identity,
            {{.severity = Severity::note,
              .kind = DiagnosticKind::silentSwitch,
              .message = "its values have too many combinations to try each for silence",
              .cure = "give it a path of wildcards, which catches what no other does"},
             "untried"});
        return;
    }
    Silences unmatched;
    Silences hollow;
    Silences unassigned;
    for (const auto& path : *paths) {
        GroupValues values;
        for (std::size_t at = 0; at < path.size(); ++at) {
            values[body.arguments[at]] = path[at];
        }
        const auto entries = matchEntries(body, path);
        const bool silent = std::ranges::all_of(
            entries, [&](const auto* entry) { return isEmptyTarget(score.node(entry->target)); });
        if (silent && isRoutedHere(score, container, values)) {
            Silences& assigned =
                !entries.empty() && entries[0]->target != nothing ? hollow : unassigned;
            (entries.empty() ? unmatched : assigned).add(score, body, path);
        }
    }
    reportSilences(
        inspection, container, std::move(unmatched),
        {.severity = Severity::warning,
         .message = "no path matches",
         .cure = "add a path or a wildcard; if silence is meant, a path with no object"});
    reportSilences(inspection, container, std::move(hollow),
                   {.severity = Severity::warning,
                    .message = "the path leads to a container that is empty or missing",
                    .cure = "fill that container, or point the path at another"});
    reportSilences(inspection, container, std::move(unassigned),
                   {.severity = Severity::note,
                    .message = "the path has no object",
                    .cure = "give it one, unless silence is meant"});
}

} // namespace segue

#include "app/names/target.hpp"

#include "app/names/names.hpp"
#include "base/text.hpp"
#include "sequencer/reach.hpp"

#include <fmt/format.h>

#include <functional>

namespace segue {
namespace {

struct Candidate {
    ObjectType type;
    const Identity* identity;
};

bool canPlay(ObjectType type) {
    return type < ObjectType::track;
}

std::vector<Candidate> withTypes(const std::vector<NameIndex::Entry>& entries) {
    std::vector<Candidate> candidates;
    candidates.reserve(entries.size());
    for (const auto& [identity, node] : entries) {
        candidates.push_back({node != nullptr ? typeOf(*node) : ObjectType::event, identity});
    }
    return candidates;
}

void sortCandidates(std::vector<Candidate>& candidates) {
    std::ranges::sort(candidates, {}, [](const Candidate& one) {
        return std::tie(one.type, one.identity->label(), one.identity->id);
    });
}

/// Removes the type before the colon from `typed`. Empty if there is none.
std::string_view takeTypePrefix(std::string_view& typed) {
    for (const std::string_view prefix : objectTypeNames) {
        if (takePrefix(typed, prefix)) {
            return prefix;
        }
    }
    return {};
}

bool suitsPrefix(ObjectType type, std::string_view prefix) {
    return prefix.empty() || nameOf(type) == prefix ||
           (prefix == "switch" && type == ObjectType::soundSwitch);
}

/// Those that match in the most direct way in which any does.
std::vector<Candidate> matchTyped(const std::vector<Candidate>& candidates,
                                  std::string_view typed) {
    std::string path(typed);
    std::ranges::replace(path, '/', '\\');
    const std::string pathEnd = path.starts_with('\\') ? path : '\\' + path;
    const std::string guid = typed.starts_with('{') ? path : '{' + path + '}';
    const std::array<std::function<bool(const Identity&)>, 6> ways{
        [&](const Identity& one) { return sameName(one.name, typed); },
        [&](const Identity& one) { return equalsIgnoringCase(one.guid, guid); },
        [&](const Identity& one) { return sameName(one.path, pathEnd); },
        [&](const Identity& one) {
            const std::string_view whole = one.path;
            return whole.size() > pathEnd.size() &&
                   sameName(whole.substr(whole.size() - pathEnd.size()), pathEnd);
        },
        [id = parseShortId(typed)](const Identity& one) { return one.id == id; },
        [id = hashName(typed)](const Identity& one) { return one.id == id && isNameless(one); },
    };
    std::vector<Candidate> found;
    for (const auto& matches : ways) {
        std::ranges::copy_if(candidates, std::back_inserter(found),
                             [&](const Candidate& one) { return matches(*one.identity); });
        if (!found.empty()) {
            break;
        }
    }
    sortCandidates(found);
    return found;
}

Error unknownTarget(const Score& score, std::string_view typed, std::string_view name,
                    std::vector<Candidate> candidates) {
    sortCandidates(candidates);
    std::vector<std::string> names;
    names.reserve(candidates.size());
    for (const Candidate& one : candidates) {
        names.push_back(one.identity->name);
    }
    // In a path, a slip is most likely in the object's own name.
    name.remove_prefix(name.find_last_of("/\\") + 1);
    return Error({.kind = DiagnosticKind::unknownName,
                  .message = fmt::format("there is no \"{}\"", typed),
                  .file = score.files.empty() ? "" : score.files.front(),
                  .cure = suggestName(name, names, "`segue list` shows what can be played")});
}

enum class Among { everything, nodes };

/// Never empty. The first is the winner, and the only one of its type.
std::vector<Candidate> findObjects(const NameIndex& names, std::string_view typed, Among among) {
    std::string_view name = trim(typed);
    const std::string_view prefix = takeTypePrefix(name);
    const auto eligible = [&](const std::vector<NameIndex::Entry>& entries) {
        auto candidates = withTypes(entries);
        std::erase_if(candidates, [&](const Candidate& one) {
            return !suitsPrefix(one.type, prefix) ||
                   (among == Among::nodes && one.type == ObjectType::event);
        });
        return candidates;
    };
    auto found = matchTyped(eligible(names.candidatesFor(name)), name);
    if (found.empty()) {
        throw unknownTarget(names.score(), typed, name, eligible(names.all()));
    }
    std::vector<std::string> tied;
    for (const Candidate& one : found) {
        if (one.type == found.front().type) {
            const Identity& identity = *one.identity;
            tied.push_back(identity.path.empty() ? std::to_string(identity.id)
                                                 : '"' + identity.path + '"');
        }
    }
    if (tied.size() > 1) {
        throw Error({.kind = DiagnosticKind::ambiguousName,
                     .message = fmt::format("\"{}\" could be any of {} objects of the type {}",
                                            typed, tied.size(), nameOf(found.front().type)),
                     .cure = "give a path, or the end of one: " + listNames(tied)});
    }
    return found;
}

Target obviousTarget(const NameIndex& names) {
    const Score& score = names.score();
    if (score.startEvent != 0) {
        return eventTarget(score, score.startEvent);
    }
    auto choices = allTargets(score);
    std::erase_if(choices, [&](const Target& one) {
        return one.type == ObjectType::event && nodesPlayedBy(score, one.identity.id).empty();
    });
    if (choices.empty()) {
        choices = listTargets(score);
    }
    // A lone event comes first, and is how the game starts whatever else there is.
    if (choices.size() == 1 || (choices.size() > 1 && choices[0].type == ObjectType::event &&
                                choices[1].type != ObjectType::event)) {
        return choices.front();
    }
    std::vector<std::string> spellings;
    spellings.reserve(choices.size());
    for (const Target& choice : choices) {
        spellings.push_back(spellTarget(names, choice));
    }
    throw Error({.kind = DiagnosticKind::noTarget,
                 .message = choices.empty() ? "holds nothing to play" : "has several targets",
                 .file = score.files.empty() ? "" : score.files.front(),
                 .cure = choices.empty() ? "check that it is the right source"
                                         : "name one of " + listNames(spellings)});
}

std::string spellAmong(const Target& target, const std::vector<Candidate>& namesakes) {
    const Identity& identity = target.identity;
    // Such a name would be read as a prefix, an assignment or an option.
    const bool awkward = identity.name.find_first_of(":=") != std::string::npos ||
                         identity.name.starts_with('-') || trim(identity.name) != identity.name;
    const auto rivals = std::ranges::count_if(namesakes, [&](const Candidate& other) {
        return canPlay(other.type) || !canPlay(target.type);
    });
    if (!awkward && rivals <= 1) {
        return identity.name;
    }
    const auto type = nameOf(target.type);
    if (!awkward && std::ranges::count(namesakes, target.type, &Candidate::type) == 1) {
        return fmt::format("{}:{}", type, identity.name);
    }
    if (!identity.path.empty() && identity.path.find('=') == std::string::npos) {
        return identity.path;
    }
    return fmt::format("{}:{}", type, identity.id);
}

} // namespace

Target eventTarget(const Score& score, ShortId event) {
    const auto found = score.events.find(event);
    if (found == score.events.end()) {
        throw Error({.kind = DiagnosticKind::unknownName,
                     .message = fmt::format("there is no event {}", event)});
    }
    return {ObjectType::event, found->second.identity};
}

Target nodeTarget(const Score& score, ShortId node) {
    const Node* found = score.node(node);
    if (found == nullptr) {
        throw Error({.kind = DiagnosticKind::unknownName,
                     .message = fmt::format("there is no object {}", node)});
    }
    return {typeOf(*found), found->identity};
}

std::vector<Target> listTargets(const Score& score) {
    auto candidates = withTypes(NameIndex(score).all());
    sortCandidates(candidates);
    std::vector<Target> targets;
    for (const Candidate& one : candidates) {
        if (canPlay(one.type)) {
            targets.push_back({one.type, *one.identity});
        }
    }
    return targets;
}

std::vector<Target> allTargets(const Score& score) {
    auto targets = listTargets(score);
    std::erase_if(targets, [](const Target& target) {
        return target.type != ObjectType::event && target.type != ObjectType::playlist;
    });
    return targets;
}

Target resolveTarget(const NameIndex& names, std::string_view typed, Diagnostics& diagnostics) {
    if (trim(typed).empty()) {
        return obviousTarget(names);
    }
    const auto found = findObjects(names, typed, Among::everything);
    Target target{found.front().type, *found.front().identity};
    if (!canPlay(target.type)) {
        throw Error({.kind = DiagnosticKind::notPlayable,
                     .message = target.type == ObjectType::track
                                    ? "a track cannot be played alone"
                                    : "an actor-mixer cannot be played",
                     .file = target.identity.file,
                     .object = target.identity.label(),
                     .cure = target.type == ObjectType::track ? "render its segment as stems"
                                                              : "name one of the objects in it"});
    }
    if (found.size() > 1 && canPlay(found[1].type)) {
        diagnostics.add({.severity = Severity::note,
                         .kind = DiagnosticKind::sharedName,
                         .message = fmt::format("\"{}\" means the {} {}", typed,
                                                nameOf(target.type), target.identity.label()),
                         .cure = fmt::format("for the {0} of that name, write \"{0}:{1}\"",
                                             nameOf(found[1].type), found[1].identity->name)});
    }
    std::string_view name = trim(typed);
    takePrefix(name, nameOf(target.type));
    if (isNameless(target.identity) && hashName(name) == target.identity.id) {
        target.identity.name = name;
    }
    return target;
}

Target resolveNode(const NameIndex& names, std::string_view typed) {
    const Candidate found = findObjects(names, typed, Among::nodes).front();
    return {found.type, *found.identity};
}

std::string spellTarget(const NameIndex& names, const Target& target) {
    if (target.type == ObjectType::event && target.identity.id == names.score().startEvent) {
        return "";
    }
    auto namesakes = withTypes(names.candidatesFor(target.identity.name));
    std::erase_if(namesakes, [&](const Candidate& one) {
        return !sameName(one.identity->name, target.identity.name);
    });
    return spellAmong(target, namesakes);
}

} // namespace segue

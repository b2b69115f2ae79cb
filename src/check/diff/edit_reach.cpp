#include "check/diff/edit_reach.hpp"

#include "check/diff/facts.hpp"
#include "sequencer/reach.hpp"

#include <algorithm>
#include <deque>

namespace segue::diff {
namespace {

using Key = EditReach::Key;
/// Each object, and one that plays it.
using Users = std::multimap<Key, Key>;
/// By id, the name of the edited object that each stands for.
using Causes = std::map<ShortId, std::string>;

void addUsers(const Node& node, Users& users) {
    const Key key{false, node.identity.id};
    users.emplace(key, Key{false, node.parent});
    for (const TransitionRule& rule : node.rules()) {
        if (rule.bridge) {
            users.emplace(Key{false, rule.bridge->segment}, key);
        }
    }
    for (const Stinger& stinger : node.stingers()) {
        users.emplace(Key{false, stinger.segment}, key);
    }
    if (const auto* track = node.as<Track>()) {
        if (std::ranges::any_of(clipsOf(*track), &Clip::isMidi)) {
            users.emplace(Key{false, node.midiTarget.value}, key);
        }
        for (const SubTrack& subTrack : track->subTracks) {
            for (const EventCue& cue : subTrack.eventCues) {
                users.emplace(Key{true, cue.event}, key);
            }
        }
    }
}

Users usersIn(const Score& score) {
    Users users;
    for (const auto& [id, node] : score.nodes) {
        addUsers(node, users);
    }
    for (const auto& [id, event] : score.events) {
        for (const Action& action : event.actions) {
            if (action.type == Action::Type::play || action.type == Action::Type::postEvent) {
                users.emplace(Key{action.type == Action::Type::postEvent, action.target},
                              Key{true, id});
            }
        }
    }
    return users;
}

/// Gives each object's cause to all that `next` leads to from it, however far.
template <typename Id>
void spreadCauses(std::map<Id, std::string>& causes, const std::multimap<Id, Id>& next) {
    std::deque<std::pair<Id, std::string>> waiting(causes.begin(), causes.end());
    for (; !waiting.empty(); waiting.pop_front()) {
        const auto& [id, because] = waiting.front();
        for (auto [step, last] = next.equal_range(id); step != last; ++step) {
            if (step->second != Id{} && causes.emplace(step->second, because).second) {
                waiting.emplace_back(step->second, because);
            }
        }
    }
}

/// The edits that reach whatever plays below them, through them or under their control.
class Influences {
public:
    Influences(const Score& score, const Edits& edits) : score_(score) {
        using enum ObjectChange::Type;
        for (const ObjectChange& change : edits.objects) {
            const ShortId id = change.identity.id;
            const std::string& name = change.identity.name;
            if (change.kind != ChangeKind::changed) {
                continue;
            }
            if (change.type == switchGroup) {
                groups_[{GroupRef::Kind::switchGroup, id}] = name;
            } else if (change.type == stateGroup) {
                groups_[{GroupRef::Kind::stateGroup, id}] = name;
            } else if (change.type == gameParameter) {
                parameters_[id] = name;
            } else if (change.type != event && edits.flowingDown.contains(id)) {
                (change.type == bus ? busses_ : nodes_)[id] = name;
            }
        }
        std::multimap<ShortId, ShortId> feeders;
        for (const auto& [id, feeder] : score.busses) {
            feeders.emplace(feeder.parent, id);
            for (const ShortId send : feeder.auxSends) {
                feeders.emplace(send, id);
            }
        }
        spreadCauses(busses_, feeders);
    }

    /// The name of one that reaches `node`, or null.
    const std::string* on(const Node& node) const {
        std::vector<ShortId> above;
        for (const Node* one = &node; one != nullptr; one = score_.node(one->parent)) {
            above.push_back(one->identity.id);
        }
        auto outputs = node.auxSends.value;
        outputs.push_back(node.outputBus.value);
        const Drivers drivers = groups_.empty() && parameters_.empty()
                                    ? Drivers{}
                                    : driversOf(score_, node.identity.id);
        for (const std::string* cause : {firstAmong(nodes_, above), firstAmong(busses_, outputs),
                                         firstAmong(groups_, drivers.groups),
                                         firstAmong(parameters_, drivers.gameParameters)}) {
            if (cause != nullptr) {
                return cause;
            }
        }
        return nullptr;
    }

private:
    static const std::string* firstAmong(const auto& causes, const auto& ids) {
        for (const auto& id : ids) {
            if (const auto found = causes.find(id); found != causes.end()) {
                return &found->second;
            }
        }
        return nullptr;
    }

    const Score& score_;
    Causes nodes_;
    /// With the busses that feed the edited ones.
    Causes busses_;
    Causes parameters_;
    std::map<GroupRef, std::string> groups_;
};

} // namespace

EditReach::EditReach(const Score& score, const Edits& edits) {
    for (const ObjectChange& change : edits.objects) {
        const bool isEvent = change.type == ObjectChange::Type::event;
        if (change.kind == ChangeKind::changed &&
            (isEvent || change.type == ObjectChange::Type::node)) {
            reached_.emplace(Key{isEvent, change.identity.id}, change.identity.name);
        }
    }
    const Influences influences(score, edits);
    for (const auto& [id, node] : score.nodes) {
        if (const std::string* cause = influences.on(node)) {
            reached_.emplace(Key{false, id}, *cause);
        }
    }
    spreadCauses(reached_, usersIn(score));
}

} // namespace segue::diff

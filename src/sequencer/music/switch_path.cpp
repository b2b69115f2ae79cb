#include "sequencer/music/switch_path.hpp"

#include "base/limits.hpp"
#include "sequencer/core/random_pool.hpp"
#include "sequencer/music/rules.hpp"

#include <utility>

namespace segue {
namespace {

/// With no matching entry the container plays nothing, and goes on listening.
const Node* chooseTarget(Stage& stage, const Node& container, const std::vector<ShortId>& values) {
    const auto entries = matchEntries(*container.as<MusicSwitch>(), values);
    if (entries.empty()) {
        return nullptr;
    }
    std::size_t choice = 0;
    if (entries.size() > 1) {
        std::vector<double> weights(entries.size());
        std::ranges::transform(entries, weights.begin(), &MusicSwitch::Entry::weight);
        const auto steered = stage.steeredPick(container.identity.id, entries.size());
        choice = steered ? *steered
                         : pickWeighted(weights, stage.stream(container.identity.id, Draw::pick));
    }
    const ShortId id = entries[choice]->target;
    const Node* target = stage.score.node(id);
    if (id != nothing && target == nullptr) {
        stage.reportMissing(container.identity, id);
    }
    return target;
}

} // namespace

SwitchPath chooseRoute(MixState& mix, const Node& root, const SwitchPath& previous) {
    SwitchPath path;
    for (const Node* at = &root; at != nullptr && at->as<MusicSwitch>(); at = path.back().target) {
        if (std::cmp_greater(path.size(), limits::nesting)) {
            refuseAtLimit("its entries lead back to itself", at->identity,
                          "restore the file from version control");
        }
        Fork fork{.container = at};
        for (const GroupRef& argument : at->as<MusicSwitch>()->arguments) {
            fork.values.push_back(mix.syncs.value(argument));
        }
        const Fork* before = path.size() < previous.size() ? &previous[path.size()] : nullptr;
        const bool unchanged =
            before != nullptr && before->container == at && before->values == fork.values;
        fork.target = unchanged ? before->target : chooseTarget(mix.stage, *at, fork.values);
        path.push_back(std::move(fork));
    }
    return path;
}

std::optional<std::size_t> partingLevel(const SwitchPath& from, const SwitchPath& to) {
    for (std::size_t level = 0; level < to.size(); ++level) {
        if (level == from.size() || from[level].target != to[level].target) {
            return level;
        }
        const bool restarts =
            to[level].target != nullptr && !to[level].container->as<MusicSwitch>()->continuePlay;
        if (restarts && from[level].values != to[level].values) {
            return level;
        }
    }
    return std::nullopt;
}

} // namespace segue

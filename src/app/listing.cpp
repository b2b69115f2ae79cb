#include "app/listing.hpp"

#include "sequencer/reach.hpp"

namespace segue {
namespace {

void collectLoopedFiles(const Source& source, ShortId layer, const Node& node,
                        std::vector<LoopedFile>& files) {
    const auto* sound = node.as<Sound>();
    if (sound != nullptr && sound->media && sound->loopCount.value != 1) {
        const MediaSource& media = source.score().media.at(*sound->media);
        const MediaInfo& info = source.media().info(media);
        files.push_back({layer, &media, &info,
                         info.loop.value_or(FrameRange{{}, FramePos{} + info.length}),
                         info.loop ? info.loopOrigin : "whole file"});
    }
    for (const ShortId child : node.children) {
        collectLoopedFiles(source, layer, *source.score().node(child), files);
    }
}

/// What `node` plays outside its own tree: by stingers, transitions, event cues and MIDI notes.
void addPlayedElsewhere(const Score& score, const Node& node, std::vector<ShortId>& nodes) {
    for (const Stinger& stinger : node.stingers()) {
        nodes.push_back(stinger.segment);
    }
    for (const TransitionRule& rule : node.rules()) {
        nodes.push_back(rule.bridge ? rule.bridge->segment : nothing);
    }
    if (const auto* track = node.as<Track>()) {
        for (const SubTrack& subTrack : track->subTracks) {
            for (const EventCue& cue : subTrack.eventCues) {
                std::ranges::copy(nodesPlayedBy(score, cue.event), std::back_inserter(nodes));
            }
            if (std::ranges::any_of(subTrack.clips, &Clip::isMidi)) {
                nodes.push_back(node.midiTarget.value);
            }
        }
    }
}

/// The roots of all the trees that playing `open` can lead to.
std::vector<ShortId> treesReachedFrom(const Score& score, std::vector<ShortId> open) {
    std::vector<ShortId> roots;
    std::set<ShortId> seen;
    while (!open.empty()) {
        const Node* root = score.node(open.back());
        open.pop_back();
        if (root == nullptr || seen.contains(root->identity.id)) {
            continue;
        }
        roots.push_back(root->identity.id);
        for (const Node* above = score.node(root->parent); above != nullptr;
             above = score.node(above->parent)) {
            std::ranges::transform(above->stingers(), std::back_inserter(open), &Stinger::segment);
        }
        for (std::vector<ShortId> inside{root->identity.id}; !inside.empty();) {
            const Node& node = *score.node(inside.back());
            inside.pop_back();
            seen.insert(node.identity.id);
            inside.insert(inside.end(), node.children.begin(), node.children.end());
            addPlayedElsewhere(score, node, open);
        }
    }
    return roots;
}

} // namespace

std::vector<ShortId> nodesPlayedBy(const Score& score, const Target& target) {
    const ShortId id = target.identity.id;
    return target.type == ObjectType::event ? nodesPlayedBy(score, id) : std::vector{id};
}

Drivers driversOf(const Score& score, const Target& target) {
    return driversOf(score, nodesPlayedBy(score, target));
}

Drivers driversOf(const Score& score, std::span<const ShortId> nodes) {
    Drivers all;
    for (const ShortId node : treesReachedFrom(score, {nodes.begin(), nodes.end()})) {
        Drivers drivers = driversOf(score, node);
        all.groups.merge(drivers.groups);
        all.gameParameters.merge(drivers.gameParameters);
        all.triggers.merge(drivers.triggers);
    }
    return all;
}

std::vector<LoopedFile> loopedFiles(const Source& source) {
    std::vector<LoopedFile> files;
    for (const ShortId layer : source.score().layers) {
        collectLoopedFiles(source, layer, *source.score().node(layer), files);
    }
    return files;
}

std::vector<Diagnostic> listingDiagnostics(const Source& source) {
    auto all = source.diagnostics();
    for (const LoopedFile& file : loopedFiles(source)) {
        if (file.info->problem) {
            all.push_back(*file.info->problem);
        }
        all.insert(all.end(), file.info->remarks.begin(), file.info->remarks.end());
    }
    return all;
}

} // namespace segue

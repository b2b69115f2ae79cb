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
    for (const ShortId node : nodes) {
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

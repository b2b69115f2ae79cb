#include "check/judges/judges.hpp"

#include <fmt/format.h>

namespace segue {

/// Wwise joins two sounds to the sample by playing the second in the first one's voice, whose
/// channels are fixed. Segue's render has no such limit, so this cannot be heard in it.
std::optional<Fault> findUnlikeChannels(const PlayedSeam& played) {
    const Node* owner = played.score.node(played.seam.owner);
    const auto* container = owner != nullptr ? owner->as<RandomSequence>() : nullptr;
    if (played.seam.kind != Seam::Kind::soundStep || container == nullptr ||
        !played.score.layers.empty() ||
        container->transition != RandomSequence::Transition::sampleAccurate) {
        return std::nullopt;
    }
    const Join& join = played.timeline.joins.at(played.seam.join);
    const auto channelsOf = [&](std::size_t voice) {
        const MediaSource& media = *played.timeline.voices.at(voice).media;
        return std::holds_alternative<MediaFile>(media.content) ? played.media.info(media).channels
                                                                : 0;
    };
    const int before = channelsOf(join.from);
    const int after = channelsOf(join.to);
    if (before == after || before == 0 || after == 0) {
        return std::nullopt;
    }
    return Fault{.kind = DiagnosticKind::channelJoin,
                 .audibility = 10,
                 .message = "Wwise cannot join unlike channel counts to the sample",
                 .measurement =
                     fmt::format("{} and then {} channels in the original files", before, after),
                 .culprit = {Culprit::Kind::pair}};
}

} // namespace segue

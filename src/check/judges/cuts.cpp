#include "check/judges/judges.hpp"

namespace segue {
namespace {

/// Whether two takes are the same waveform just after `at`.
bool playTheSame(Excerpt& a, Excerpt& b, FrameOffset at) {
    const FrameOffset end = at + a.frames(3);
    const double power = a.power(at, end);
    const std::span<const float> first = a.stereo(at, end);
    const std::span<const float> second = b.stereo(at, end);
    double error = 0;
    for (std::size_t index = 0; index < first.size(); ++index) {
        error += std::pow(first[index] - second[index], 2) / static_cast<double>(first.size());
    }
    return error < power * 1e-6;
}

/// Whether the waveform joins up at `at` and only then takes off, as a kick drum's beater does.
bool attacksFromRest(Excerpt& audio, FrameOffset at) {
    const auto steepest = [&](FrameOffset from, FrameOffset to) {
        const std::span<const float> stereo = audio.stereo(at + from - 1, at + to);
        float step = 0;
        for (std::size_t index = 2; index < stereo.size(); ++index) {
            step = std::max(step, std::abs(stereo[index] - stereo[index - 2]));
        }
        return step;
    };
    const float attack = steepest(1, 16);
    return steepest(0, 1) < attack && attack > 4 * steepest(-64, 0);
}

std::optional<Fault> knownCutAt(SeamMix& mix, const Edge& edge) {
    const auto against = [&](SeamSide side) {
        Excerpt smooth = mix.take(voicesSmoothedAt(mix.window, mix.media, edge.at, side));
        return judgeKnownCut(mix.dry, smooth, (edge.at - mix.window.at).count);
    };
    std::optional<Fault> click = against(SeamSide::both);
    if (click && click->severity != Severity::note) {
        const auto clicksFor = [&](SeamSide side) {
            const std::optional<Fault> own = against(side);
            return own && own->severity != Severity::note;
        };
        if (edge.stops && (edge.cutShort || clicksFor(SeamSide::outgoing))) {
            click->blame = SeamSide::outgoing;
        } else if (!edge.stops || clicksFor(SeamSide::incoming)) {
            click->blame = SeamSide::incoming;
        }
    }
    return click;
}

std::optional<Fault> clickAt(SeamMix& mix, const Edge& edge) {
    const FrameOffset at = (edge.at - mix.window.at).count;
    std::optional<Fault> click = knownCutAt(mix, edge);
    if (!edge.blind || (click && click->severity == Severity::error)) {
        return click;
    }
    Excerpt joined = mix.take(voicesJoinedAt(mix.window, mix.media, edge.at));
    std::optional<Fault> blind =
        attacksFromRest(joined, at) ? std::nullopt : judgeClick(joined, mix.dry, at);
    if (!blind || (click && click->severity >= blind->severity)) {
        return click;
    }
    // However sharp, an attack is no click if the outgoing side had the same one coming.
    Excerpt would = mix.playingOn(edge.at);
    blind->blame = edge.stops ? SeamSide::both : SeamSide::incoming;
    return playTheSame(joined, would, at) ? click : blind;
}

std::optional<Fault> tailAt(SeamMix& mix, const Edge& edge) {
    const FrameOffset at = (edge.at - mix.window.at).count;
    Excerpt lost = mix.playingOn(edge.at);
    std::optional<Fault> tail = judgeLostTail(mix.dry, lost, at);
    // A file may end as abruptly as its author likes, where nothing is meant to follow.
    if (!tail && (edge.cutShort || (mix.window.continuous && edge.hard))) {
        tail = judgeDeadStop(mix.dry, at);
        if (tail && mix.ringing) {
            // Echoes only make the music's other stops less sudden.
            tail = judgeDeadStop(*mix.ringing, at, Stops::knownToBeRare);
        }
    }
    if (tail) {
        tail->blame = SeamSide::outgoing;
    }
    return tail;
}

/// The first of the worst, where a seam has several cuts.
std::optional<Fault> worstAtEdges(SeamMix& mix, bool Edge::* applies,
                                  std::optional<Fault> (*judge)(SeamMix&, const Edge&)) {
    std::optional<Fault> worst;
    for (const Edge& edge : mix.edges) {
        std::optional<Fault> fault = edge.*applies ? judge(mix, edge) : std::nullopt;
        if (fault && (!worst || std::pair(fault->severity, fault->audibility) >
                                    std::pair(worst->severity, worst->audibility))) {
            worst = std::move(fault);
        }
    }
    return worst;
}

} // namespace

std::optional<Fault> hearClick(SeamMix& mix) {
    return worstAtEdges(mix, &Edge::hard, clickAt);
}

std::optional<Fault> hearTail(SeamMix& mix) {
    return worstAtEdges(mix, &Edge::stops, tailAt);
}

} // namespace segue

#include "check/voices/judge_window.hpp"

#include "check/judges/hearing.hpp"
#include "check/judges/judges.hpp"
#include "check/voices/edges.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

bool hasBusEffect(const Timeline& timeline, std::optional<EffectType> type = {}) {
    return std::ranges::any_of(timeline.busses, [&](const BusStrip& bus) {
        return std::ranges::any_of(
            bus.effects, [&](const EffectUse& use) { return !type || use.effect->type == type; });
    });
}

/// Whether two takes are the same waveform just after `at`.
bool playTheSame(Excerpt& a, Excerpt& b, Offset at) {
    const Offset end = at + a.frames(3);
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
bool attacksFromRest(Excerpt& audio, Offset at) {
    const auto steepest = [&](Offset from, Offset to) {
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

class WindowJudge {
public:
    WindowJudge(const SeamWindow& window, MediaStore& media)
        : window_(window), media_(media), mix_(take(window.timeline.voices)) {
        if (hasBusEffect(window.timeline)) {
            wet_ = listenTo(window.timeline.voices, window, media, BusEffects::all);
        }
    }

    std::vector<Fault> run() {
        mix_.stereo(-mix_.frames(400), mix_.frames(400));
        for (const Edge& edge : edgesOf(window_, media_)) {
            if (edge.hard) {
                add(clickAt(edge));
            }
            if (edge.stops) {
                add(tailAt(edge));
            }
        }
        add(gap());
        add(vacancy());
        add(longSilence());
        add(level());
        if (window_.ownsOverlap) {
            add(overload());
        }
        tidyFaults(faults_, window_.timeline.rate);
        return std::move(faults_);
    }

private:
    void add(std::optional<Fault> fault) {
        if (fault) {
            faults_.push_back(std::move(*fault));
        }
    }

    Excerpt take(std::vector<Voice> voices) const {
        return listenTo(std::move(voices), window_, media_, BusEffects::onlyGains);
    }

    /// Whether a compressor or a limiter takes most of a step in level away.
    bool isEvenedOut() {
        const Offset moment = mix_.frames(400);
        const auto step = [&](Excerpt& audio) {
            // In one piece, so that the effects warm up once.
            audio.stereo(-moment, moment);
            return std::abs(powerToDecibels(audio.power(0, moment)) -
                            powerToDecibels(audio.power(-moment, 0)));
        };
        return wet_ && step(*wet_) < step(mix_) / 2;
    }

    Excerpt playingOn(FramePos at) const { return take(voicesPlayingOn(window_, media_, at)); }

    std::optional<Fault> knownCutAt(const Edge& edge) {
        const auto against = [&](SeamSide side) {
            Excerpt smooth = take(voicesSmoothedAt(window_, media_, edge.at, side));
            return judgeKnownCut(mix_, smooth, (edge.at - window_.at).count);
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

    std::optional<Fault> clickAt(const Edge& edge) {
        const Offset at = (edge.at - window_.at).count;
        std::optional<Fault> click = knownCutAt(edge);
        if (!edge.blind || (click && click->severity == Severity::error)) {
            return click;
        }
        Excerpt joined = take(voicesJoinedAt(window_, media_, edge.at));
        std::optional<Fault> blind =
            attacksFromRest(joined, at) ? std::nullopt : judgeClick(joined, mix_, at);
        if (!blind || (click && click->severity >= blind->severity)) {
            return click;
        }
        // However sharp, an attack is no click if the outgoing side had the same one coming.
        Excerpt would = playingOn(edge.at);
        blind->blame = edge.stops ? SeamSide::both : SeamSide::incoming;
        return playTheSame(joined, would, at) ? click : blind;
    }

    std::optional<Fault> tailAt(const Edge& edge) {
        const Offset at = (edge.at - window_.at).count;
        Excerpt lost = playingOn(edge.at);
        std::optional<Fault> tail = judgeLostTail(mix_, lost, at);
        // A file may end as abruptly as its author likes, where nothing is meant to follow.
        if (!tail && (edge.cutShort || (window_.continuous && edge.hard))) {
            tail = judgeDeadStop(mix_, at);
        }
        if (tail) {
            tail->blame = SeamSide::outgoing;
        }
        return tail;
    }

    /// Whether the outgoing music, left alone, would have done the same: then it is written so.
    template <typename Judge>
    bool isWritten(const Fault& fault, const Judge& judge, double tolerance) {
        Excerpt would = playingOn(window_.at);
        const std::optional<Fault> own = judge(would);
        return own && std::abs(own->amount - fault.amount) < tolerance;
    }

    /// Whether a fade of at least that length passes through the seam, or close by it.
    bool isFaded(double milliseconds) const {
        const Frames length = window_.frames(milliseconds);
        return std::ranges::any_of(window_.timeline.voices, [&](const Voice& voice) {
            return std::ranges::any_of(voice.fades, [&](const Fade& fade) {
                return fade.range.length() >= length && fade.range.begin <= window_.at + length &&
                       fade.range.end >= window_.at - length;
            });
        });
    }

    std::optional<Fault> gap() {
        const bool betweenClips = window_.kind == Seam::Kind::clipEdge;
        if (!window_.continuous && !betweenClips) {
            return std::nullopt;
        }
        const Rests rests =
            window_.kind == Seam::Kind::soundLoop ? Rests::unexpected : Rests::expected;
        const auto judge = [&](Excerpt& audio) { return judgeGap(audio, rests); };
        std::optional<Fault> fault = judge(mix_);
        const bool echoes = hasBusEffect(window_.timeline, EffectType::delay) ||
                            hasBusEffect(window_.timeline, EffectType::stereoDelay);
        if (fault && wet_ && echoes) {
            fault = judge(*wet_);
        }
        if (!fault || isWritten(*fault, judge, 2)) {
            return std::nullopt;
        }
        // Clips that lie well apart were laid out so.
        if (betweenClips && (fault->amount > 100 || fault->severity == Severity::note)) {
            return std::nullopt;
        }
        if (fault->severity == Severity::warning && isFaded(100)) {
            fault->severity = Severity::note;
        }
        return fault;
    }

    /// Time in which no clip plays, with the near silence that leads into it.
    std::optional<Fault> vacancy() {
        const Offset step = mix_.frames(20);
        Offset begin = (window_.vacant.begin - window_.at).count;
        const Offset end = (window_.vacant.end - window_.at).count;
        if (window_.vacant.length() < Frames{step}) {
            return std::nullopt;
        }
        mix_.stereo(std::min<Offset>(mix_.first(), 0), 0);
        const double quiet = mix_.power(end, end + mix_.frames(400)) / 1000;
        while (begin > mix_.first() && mix_.power(begin - step, begin) < quiet) {
            begin -= step;
        }
        const double length = mix_.milliseconds(end - begin);
        if (length < 250) {
            return std::nullopt;
        }
        // Composers do leave air between pieces, and then usually more than a few bars.
        Severity severity = length < 1000 ? Severity::warning : Severity::error;
        severity = length > 8000 ? Severity::note : severity;
        return Fault{.kind = DiagnosticKind::gap,
                     .severity = severity,
                     .audibility = 3,
                     .offset = Frames{begin},
                     .amount = length,
                     .message = "a long gap",
                     .measurement = fmt::format(
                         "{:.2f} s of silence, with no clip for {:.2f} s of it", length / 1000,
                         mix_.milliseconds(window_.vacant.length().count) / 1000),
                     .blame = -begin >= end ? SeamSide::outgoing : SeamSide::incoming};
    }

    /// Silence at a sound's wrap that is too long for judgeGap to see its other edge.
    std::optional<Fault> longSilence() {
        const bool loops = window_.kind == Seam::Kind::soundLoop;
        Fault fault{.kind = DiagnosticKind::gap, .audibility = 3, .message = "a long gap"};
        const auto isSilent = [&](Offset from, Offset to) { return mix_.peak(from, to) < 1e-4F; };
        const Offset moment = mix_.frames(400);
        const bool before = loops && isSilent(-moment, -1) && isSilent(mix_.first(), -1);
        const bool after = loops && isSilent(1, moment) && isSilent(1, mix_.last());
        if (before == after) {
            return std::nullopt;
        }
        fault.offset = Frames{before ? mix_.first() : 0};
        fault.amount = mix_.milliseconds(before ? -mix_.first() : mix_.last());
        fault.measurement = fmt::format("at least {:.1f} s of silence", fault.amount / 1000);
        return fault;
    }

    std::optional<Fault> level() {
        // A slow fade is no jump, unless it leads to a volume that was set far off.
        const double outgoing = volumeOf(SeamSide::outgoing);
        const double incoming = volumeOf(SeamSide::incoming);
        const bool faded = isFaded(400);
        if (!window_.continuous || (faded && std::abs(incoming - outgoing) < 6)) {
            return std::nullopt;
        }
        std::optional<Fault> fault = judgeLevel(mix_);
        if (!fault || isWritten(*fault, judgeLevel, 3) || isEvenedOut()) {
            return std::nullopt;
        }
        if (faded) {
            fault->severity = Severity::note;
        }
        // Where the volumes explain it, the side that is set further from 0 dB is the odd one.
        if (std::abs(incoming - outgoing - fault->amount) < std::abs(fault->amount) / 2) {
            fault->blame =
                std::abs(outgoing) > std::abs(incoming) ? SeamSide::outgoing : SeamSide::incoming;
        }
        return fault;
    }

    /// In dB, of its loudest voice.
    double volumeOf(SeamSide side) const {
        double loudest = silence.value;
        for (std::size_t index = 0; index < window_.parts.size(); ++index) {
            if (window_.parts[index].meets && window_.parts[index].side == side) {
                loudest = std::max(loudest, window_.timeline.voices[index].decibels.constant);
            }
        }
        return loudest;
    }

    /// What plays on through the seam goes with the outgoing side.
    Excerpt alone(SeamSide side) const {
        std::vector<Voice> voices;
        for (std::size_t index = 0; index < window_.parts.size(); ++index) {
            if ((window_.parts[index].side == SeamSide::incoming) == (side == SeamSide::incoming)) {
                voices.push_back(window_.timeline.voices[index]);
            }
        }
        return take(std::move(voices));
    }

    /// Where the incoming side sounds together with anything else.
    FrameRange overlap() const {
        FrameRange incoming{never, FramePos{}};
        FrameRange rest = incoming;
        for (std::size_t index = 0; index < window_.parts.size(); ++index) {
            const FrameRange span = window_.timeline.voices[index].span;
            FrameRange& hull = window_.parts[index].side == SeamSide::incoming ? incoming : rest;
            hull = {std::min(hull.begin, span.begin), std::max(hull.end, span.end)};
        }
        return intersection(intersection(incoming, rest), window_.range);
    }

    /// Whether the mix is over full scale after the bus effects, where it is loudest before them.
    bool overloadsAfterEffects(Offset from, Offset to) {
        const Offset step = mix_.frames(50);
        Offset loudest = from;
        float peak = 0;
        for (Offset at = from; at + step <= to; at += step) {
            if (const float here = mix_.peak(at, at + step); here > peak) {
                peak = here;
                loudest = at;
            }
        }
        // A compressor or an equaliser may add some gain.
        return peak > 0.7F && wet_->peak(loudest, loudest + step) > 1;
    }

    std::optional<Fault> overload() {
        Offset from = -mix_.frames(400);
        Offset to = mix_.frames(400);
        // The rest of an overlap is rendered only if the music is loud enough to get there, and
        // has no limiter.
        const FrameRange both = overlap();
        const float peak = mix_.peak(from, to);
        const bool isLimited = hasBusEffect(window_.timeline, EffectType::peakLimiter);
        if (!both.empty() && peak > 0.35F && !isLimited) {
            from = std::min(from, (both.begin - window_.at).count);
            to = std::max(to, (both.end - window_.at).count);
            mix_.stereo(from, to);
        }
        if (wet_ && !overloadsAfterEffects(from, to)) {
            return std::nullopt;
        }
        std::optional<Fault> fault = judgeOverload(wet_ ? *wet_ : mix_, from, to);
        if (!fault) {
            return fault;
        }
        for (const SeamSide side : {SeamSide::incoming, SeamSide::outgoing}) {
            if (alone(side).peak(from, to) > mix_.peak(from, to) * 0.97F) {
                fault->blame = side;
                fault->message = "the music clips, even with no overlap";
                return fault->severity == Severity::note ? std::nullopt : fault;
            }
        }
        return fault;
    }

    const SeamWindow& window_;
    MediaStore& media_;
    /// Of the bus effects it has only the Gains, as every take does.
    Excerpt mix_;
    /// With all of them, if there are any. They take long to warm up, and seldom make a fault at a
    /// seam, so this is rendered only to see whether they hide one.
    std::optional<Excerpt> wet_;
    std::vector<Fault> faults_;
};

} // namespace

std::vector<Fault> judgeWindow(const SeamWindow& window, MediaStore& media) {
    return WindowJudge(window, media).run();
}

std::optional<Fault> judgeGrid(const Score& score, const Seam& seam) {
    const bool loops = seam.kind == Seam::Kind::loopWrap;
    const Node* node = score.node(seam.from);
    const Segment* segment = node != nullptr ? node->as<Segment>() : nullptr;
    if (segment == nullptr || (!loops && seam.kind != Seam::Kind::playlistStep)) {
        return std::nullopt;
    }
    const Clock& clock = node->clock.value;
    const double beat = clock.beat().count;
    const double length = (segment->exit - segment->entry).count;
    const double offBeat = std::remainder(length, beat);
    // Players are less exact than 5 ms. A pickup or an odd metre may end on half a beat.
    if (!(length > beat / 2) || !(std::abs(std::remainder(length, beat / 2)) >= 5)) {
        return std::nullopt;
    }
    // Far off the grid, it is more likely that nobody set the tempo than that a cue slipped.
    const bool nearBar = std::abs(std::remainder(length, clock.bar().count)) <= beat / 4;
    const bool nearBeat = std::abs(offBeat) <= beat / 8 && clock.tempo != Clock{}.tempo;
    if (!nearBar && !nearBeat && !loops) {
        return std::nullopt;
    }
    return Fault{.kind = DiagnosticKind::grid,
                 .severity = nearBar || nearBeat ? Severity::warning : Severity::note,
                 .audibility = std::min(powerToDecibels(std::abs(offBeat) / 5), 10.0),
                 .amount = offBeat,
                 .message = "the length is off the beat grid",
                 .measurement =
                     fmt::format("{:.3f} beats at {:g} BPM: {:.1f} ms too {}", length / beat,
                                 clock.tempo, std::abs(offBeat), offBeat > 0 ? "long" : "short"),
                 .blame = SeamSide::outgoing};
}

} // namespace segue

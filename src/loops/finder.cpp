#include "loops/finder.hpp"

#include "loops/ambience.hpp"
#include "loops/bake.hpp"
#include "loops/bar_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

/// Long enough to hide a codec's noise, and too short to blur a note.
constexpr Milliseconds shortBlend{20};

class Finder {
public:
    Finder(const LoadedAudio& recording, const LoopHints& hints, const WrapJudge& isClean)
        : recording_(recording), hints_(hints), isClean_(isClean), sounding_(recording.sounding()) {
    }

    std::vector<Loop> find(int jobs) {
        if (hints_.bpm && hints_.bars) {
            addBars();
            return loops_;
        }
        repeats_ = findRepeats(recording_, jobs);
        if (recording_.tagged() && !hints_.bars) {
            addTagged(*recording_.tagged());
        }
        const auto period = std::ranges::find_if(
            repeats_, [&](const Repeat& repeat) { return isWholePeriod(repeat); });
        if (period != repeats_.end() && !hints_.bars) {
            addRepeat(*period, 0.99 - std::min(period->residual, 0.1));
        } else if (loops_.empty()) {
            addOnePass();
        }
        for (auto repeat = repeats_.begin(); repeat != repeats_.end() && loops_.size() < 5;
             ++repeat) {
            // A repeated bar is no loop for a whole piece.
            if (repeat->period * 5 > sounding_.length()) {
                addRepeat(*repeat, 0.55 - std::min(repeat->residual, 0.05));
            }
        }
        return loops_;
    }

private:
    Milliseconds length() const { return recording_.time(sounding_.length()); }

    /// Whether the recording runs on into its next pass, and does not just repeat a section.
    bool isWholePeriod(const Repeat& repeat) const {
        const Milliseconds period = recording_.time(repeat.period);
        const Milliseconds matched = recording_.time(repeat.matched.length());
        const Milliseconds rest = recording_.time(sounding_.end - repeat.reach());
        if (rest.count > 400) {
            // Two passes and a coda.
            return rest.count > 4000 && matched > period * 0.9 && period > length() * 0.38;
        }
        const auto powerOf = [&](FramePos end) {
            return meanSquareOf(recording_.mono({end - recording_.frames({500}), end}));
        };
        const bool fades = powerOf(sounding_.end) < 0.25 * powerOf(sounding_.end - repeat.period);
        // One pass that ends by repeating a section stops on a bar line of that section.
        const auto stopsOnPart = [&](int parts) {
            return std::abs(std::remainder(length().count, period.count / parts)) < 3;
        };
        const bool stopsOnBar = std::ranges::any_of(std::array{8, 12, 20, 28}, stopsOnPart) ||
                                std::abs(std::remainder(length().count, period.count)) < 50;
        const bool runsOnBriefly =
            matched.count < 3500 && matched < length() * 0.3 &&
            repeat.matched.begin < sounding_.begin + recording_.frames({500});
        return fades || !stopsOnBar || runsOnBriefly;
    }

    std::optional<Tempo> tempoOf(const std::optional<Pulse>& pulse, Milliseconds heard,
                                 std::span<const Milliseconds> periods) const {
        if (!hints_.bpm && !pulse) {
            return std::nullopt;
        }
        return Tempo{hints_.bpm ? *hints_.bpm : exactTempo(*pulse, heard, periods).bpm,
                     hints_.beatsPerBar};
    }

    /// Half a minute is enough to count the beats of a loop whose length is known.
    void addTempo(Loop& loop) {
        const FrameRange heard =
            intersection(loop.range, {{}, loop.range.begin + recording_.frames({30'000})});
        if (loops_.empty()) {
            loop.tempo =
                tempoOf(pulseOf(recording_.features(heard).onsets), recording_.time(heard.length()),
                        std::array{recording_.time(loop.range.length())});
        } else {
            loop.tempo = loops_.front().tempo;
        }
    }

    void addRepeat(const Repeat& repeat, double confidence) {
        // Two passes are the same loop as one.
        const auto isListed = [&](const Loop& loop) {
            return std::abs(std::remainder(repeat.period.count, loop.range.length().count)) < 4;
        };
        if (std::ranges::any_of(loops_, isListed)) {
            return;
        }
        const FramePos begin =
            std::max(repeat.matched.begin,
                     std::min(sounding_.begin, repeat.matched.end - recording_.frames(shortBlend)));
        Loop loop{.method = Loop::Method::repeat,
                  .range = {begin, begin + repeat.period},
                  .first = std::min(begin, sounding_.begin),
                  .join = Loop::Join::blend,
                  .after = recording_.frames(shortBlend),
                  .confidence = confidence};
        // A repeat is traced in coarse steps, so its first may still hold the end of the intro.
        const FramePos latest =
            std::min(begin + recording_.frames({300}), repeat.matched.end - loop.after * 2);
        while (loop.first < begin && loop.range.begin < latest &&
               !blendsLikeSides(recording_, loop)) {
            loop.range = {loop.range.begin + loop.after, loop.range.end + loop.after};
        }
        addTempo(loop);
        loops_.push_back(loop);
    }

    /// With the least treatment that leaves its wrap clean.
    bool addIfClean(Loop loop, Milliseconds mostReplaced = {60}) {
        if (loop.range.length() < recording_.frames(shortestLoop)) {
            return false;
        }
        std::vector<Loop> tries{loop};
        const auto with = [&](Loop::Join join, Milliseconds before, Milliseconds after) {
            const Frames replaced = recording_.frames(before + after);
            if (loop.join == Loop::Join::cut && before + after <= mostReplaced &&
                loop.range.length() > replaced * 4 + Frames{256}) {
                Loop& other = tries.emplace_back(loop);
                std::tie(other.join, other.before, other.after) =
                    std::tuple(join, recording_.frames(before), recording_.frames(after));
                other.confidence -= 0.05;
            }
        };
        if (loop.range.end + recording_.frames(shortBlend) <= sounding_.end) {
            with(Loop::Join::blend, {}, shortBlend);
        }
        // More goes from the end than from the start, where the downbeat is.
        with(Loop::Join::bridge, {2}, {1});
        with(Loop::Join::bridge, {12}, {4});
        with(Loop::Join::bridge, {40}, {15});
        const auto clean = std::ranges::find_if(tries, isClean_);
        if (clean != tries.end()) {
            loops_.push_back(*clean);
        }
        return clean != tries.end();
    }

    void addTagged(FrameRange tagged) {
        Loop loop{.method = Loop::Method::tagged, .range = tagged, .first = {}, .confidence = 0.95};
        // A slip in the tags shows where the audio goes on past the end as it does past the start.
        const FrameRange part =
            intersection({tagged.end, tagged.end + recording_.frames({200})}, sounding_);
        if (part.length() > recording_.frames({50})) {
            const Frames period =
                exactPeriod(recording_, part, tagged.length(), recording_.frames({25}));
            const auto likenessAt = [&](Frames lag) {
                return correlationOf(recording_.mono(part),
                                     recording_.mono({part.begin - lag, part.end - lag}));
            };
            loop.range.end = likenessAt(period) > std::max(0.95, likenessAt(tagged.length()) + 1e-3)
                                 ? tagged.begin + period
                                 : tagged.end;
        }
        addTempo(loop);
        addIfClean(loop);
    }

    /// A bounce starts on its bar line, unless silence was put ahead of it.
    FramePos firstBarLine() const {
        return sounding_.begin < FramePos{} + recording_.frames({5}) ? FramePos{} : sounding_.begin;
    }

    Loop foldedAt(Milliseconds line, double confidence, std::optional<Tempo> tempo) const {
        return {.method = Loop::Method::tail,
                .range = {firstBarLine(), firstBarLine() + recording_.frames(line)},
                .join = Loop::Join::fold,
                .confidence = confidence,
                .tempo = tempo};
    }

    /// The last bar may be a rest that the bounce left out.
    bool holdsBars(Tempo tempo) const { return tempo.bar() * (*hints_.bars - 1) <= length(); }

    /// The user's word settles it, whatever the wrap is like.
    void addBars() {
        const Tempo tempo{*hints_.bpm, hints_.beatsPerBar};
        if (!holdsBars(tempo)) {
            throw Error(
                {.kind = DiagnosticKind::usage,
                 .message = fmt::format(
                     "{} bars at {:g} BPM last {}, and the audio only {}", *hints_.bars, tempo.bpm,
                     formatTime(tempo.bar() * *hints_.bars), formatTime(length())),
                 .cure = "check the tempo and the bars",
                 .options = {"tempo", "bars"}});
        }
        Loop loop = foldedAt(tempo.bar() * *hints_.bars, 1, tempo);
        const auto part = [&](FramePos at) {
            return recording_.mono({at, at + recording_.frames({500})});
        };
        if (loop.range.end + recording_.frames({500}) <= recording_.end() &&
            correlationOf(part(loop.range.begin), part(loop.range.end)) > 0.9) {
            std::tie(loop.method, loop.join, loop.after) =
                std::tuple(Loop::Method::repeat, Loop::Join::blend, recording_.frames(shortBlend));
        }
        loops_.push_back(loop);
    }

    /// The tempo may have been counted at half or twice the user's.
    void addCountedBars(Tempo found, Milliseconds played) {
        const double octaves =
            std::round(std::log2(found.bar().count * *hints_.bars / played.count));
        const Tempo counted{found.bpm * std::exp2(octaves), hints_.beatsPerBar};
        if (counted.bpm >= slowestLoopBpm && counted.bpm <= fastestLoopBpm && holdsBars(counted)) {
            loops_.push_back(foldedAt(counted.bar() * *hints_.bars, 0.95, counted));
        }
    }

    void addOnePass() {
        const AudioFeatures features = recording_.features({firstBarLine(), recording_.end()});
        std::vector<Milliseconds> periods;
        std::ranges::transform(repeats_, std::back_inserter(periods), [&](const Repeat& repeat) {
            return recording_.time(repeat.period);
        });
        std::ranges::sort(periods, std::greater{});
        const std::optional<Pulse> pulse = pulseOf(features.onsets);
        const std::optional<Tempo> tempo = tempoOf(pulse, length(), periods);
        const std::optional<Milliseconds> decay = decayStartOf(recording_, firstBarLine());
        if (hints_.bars && tempo) {
            addCountedBars(*tempo, decay.value_or(length()));
            return;
        }
        if (hints_.bars) {
            // With no beat to count, bars say nothing without a tempo.
            return;
        }
        if (!tempo) {
            addWithoutBeat(features, decay);
            return;
        }
        const Milliseconds beat = tempo->bar() * (1.0 / hints_.beatsPerBar);
        const auto isWholeBeats = [&](Milliseconds time, int beats) {
            return std::abs(std::remainder(time.count, beats * beat.count)) < 4;
        };
        // A rest at either edge belongs to a file that is whole bars long.
        const Milliseconds whole = recording_.time(recording_.end() - FramePos{});
        if (isWholeBeats(whole, decay ? 8 : 2) && !isWholeBeats(length(), 2) &&
            addIfClean({.range = {{}, recording_.end()}, .confidence = 0.9, .tempo = tempo})) {
            return;
        }
        if (decay && !isWholeBeats(length(), 4)) {
            if (const auto line =
                    lastBarLine(*tempo, hints_.bpm.has_value(), *decay, features.length() + beat)) {
                Loop loop = foldedAt(*line, 0.8, tempo);
                loop.confidence = isClean_(loop) ? 0.8 : 0.6;
                loops_.push_back(loop);
            }
            return;
        }
        addTrimmed(*tempo, beat);
    }

    void addTrimmed(Tempo tempo, Milliseconds beat) {
        const FrameRange trimmed{firstBarLine(),
                                 recording_.end() - sounding_.end < recording_.frames({5})
                                     ? recording_.end()
                                     : sounding_.end};
        const Milliseconds was = recording_.time(trimmed.length());
        const bool isWhole = std::abs(std::remainder(was.count, beat.count / 2)) < 25;
        if (isWhole && addIfClean({.range = trimmed, .confidence = 0.9, .tempo = tempo}, {3})) {
            return;
        }
        // What a codec has smeared ahead of the first beat is no part of the loop.
        const Frames exact =
            recording_.frames(was - Milliseconds{std::remainder(was.count, beat.count / 2)});
        if (isWhole && exact < trimmed.length() &&
            addIfClean(
                {.range = {trimmed.end - exact, trimmed.end}, .confidence = 0.9, .tempo = tempo},
                {16})) {
            return;
        }
        // Silence after a sudden end shows that somebody cut it there.
        const bool wasCut = trimmed.end < recording_.end();
        if ((isWhole || wasCut) &&
            addIfClean({.range = trimmed, .confidence = isWhole ? 0.9 : 0.75, .tempo = tempo}) &&
            isWhole) {
            return;
        }
        // It stops short of its last beat, or runs on past its last bar.
        const Milliseconds beats = beat * std::round(was.count / beat.count);
        const Milliseconds bars = tempo.bar() * std::floor(was.count / tempo.bar().count + 0.01);
        for (const Milliseconds wanted :
             {std::abs(std::remainder(beats.count / beat.count, 2)) < 0.5 ? beats : bars, bars}) {
            if (addIfClean({.range = {trimmed.begin, trimmed.begin + recording_.frames(wanted)},
                            .confidence = 0.7,
                            .tempo = tempo})) {
                return;
            }
        }
    }

    void addWithoutBeat(const AudioFeatures& features, std::optional<Milliseconds> decayStart) {
        const bool isPadded =
            recording_.end() - FramePos{} - sounding_.length() > recording_.frames({5});
        // Of the change from frame to frame, since an offset or a rumble fills no gap.
        const auto powerIn = [&](FrameRange range) {
            const auto samples = recording_.mono(range);
            return meanSquareOf(samples) *
                   (1 -
                    correlationOf(samples, recording_.mono({range.begin + Frames{1}, range.end})));
        };
        // A codec smears sound into its padding, which would stay as a dip.
        const Frames edge = recording_.frames({6});
        const Frames near = recording_.frames({500});
        const auto [begin, end] = sounding_;
        const bool dips =
            isPadded && (powerIn({begin, begin + edge}) < 0.02 * powerIn({begin, begin + near}) ||
                         powerIn({end - edge, end}) < 0.02 * powerIn({end - near, end}));
        if (!decayStart && !dips) {
            addIfClean({.range = isPadded ? sounding_ : FrameRange{{}, recording_.end()},
                        .confidence = 0.8});
        }
        if (const auto loop = crossfadeLoop(recording_, features);
            loop && loop->confidence >= 0.5) {
            addIfClean(*loop);
        }
        if (loops_.empty() && (decayStart || dips)) {
            addIfClean(decayStart ? foldedAt(*decayStart, 0.5, std::nullopt)
                                  : Loop{.range = sounding_, .confidence = 0.5});
        }
    }

    const LoadedAudio& recording_;
    const LoopHints& hints_;
    const WrapJudge& isClean_;
    FrameRange sounding_;
    std::vector<Repeat> repeats_;
    std::vector<Loop> loops_;
};

} // namespace

std::vector<Loop> findLoops(const LoadedAudio& recording, const LoopHints& hints,
                            const WrapJudge& isClean, int jobs) {
    if (recording.sounding().length() < recording.frames(shortestLoop)) {
        return {};
    }
    std::vector<Loop> loops = Finder(recording, hints, isClean).find(jobs);
    // One that changes the audio less goes first, and the next is no surer than that.
    for (std::size_t at = 1; at < loops.size(); ++at) {
        loops[at].confidence = std::min(loops[at].confidence, loops[at - 1].confidence);
    }
    return loops;
}

} // namespace segue

#include "app/names/names.hpp"
#include "app/planning/endings/endings.hpp"
#include "app/planning/endings/repetition.hpp"
#include "mixer/mixer.hpp"

#include <fmt/format.h>

#include <numeric>

namespace segue {
namespace {

bool hasRandomGroup(const PlaylistItem& item) {
    const bool random = item.mode == PlaylistItem::Mode::randomContinuous ||
                        item.mode == PlaylistItem::Mode::randomStep;
    return (random && item.children.size() > 1) ||
           item.loopCount.minOffset != item.loopCount.maxOffset ||
           std::ranges::any_of(item.children, hasRandomGroup);
}

Diagnostic frozenNote(const Node& node, const std::string& choice) {
    return {.severity = Severity::note,
            .kind = DiagnosticKind::frozenChoice,
            .message = "is random, and is frozen on " + choice,
            .object = node.identity.label(),
            .cure = "change it with another seed, or pick the choices",
            .options = {"seed", "pick"}};
}

/// Makes each random playlist play its first pass over and over, up to the horizon.
void freezePlaylists(const Timeline& timeline, Programme& programme, Diagnostics& diagnostics) {
    const Score& score = programme.source->score();
    for (const auto& [id, passes] : playlistPasses(score, timeline)) {
        const Node& node = *score.node(id);
        if (!hasRandomGroup(node.as<Playlist>()->root)) {
            continue;
        }
        const bool loops = passes.starts.size() > 1;
        const std::size_t begin = loops ? passes.starts[0] : 0;
        const std::size_t end = loops ? passes.starts[1] : passes.plays.size();
        std::vector<ShortId>& items = programme.frozen.playlistItems[id];
        std::vector<std::string> names;
        Frames length;
        for (std::size_t i = 0; i < end; ++i) {
            const SegmentPlay& play = timeline.plays[passes.plays[i]];
            items.push_back(play.item);
            names.push_back(score.nodeName(play.segment));
            length = i < begin ? length : length + play.active.length();
        }
        const Frames horizon = toFrames(repetitionHorizon, timeline.rate);
        const Frames pass = std::max(length, toFrames({100}, timeline.rate));
        for (Frames covered; loops && covered < horizon + pass; covered = covered + pass) {
            for (std::size_t i = begin; i < end; ++i) {
                items.push_back(items[i]);
            }
        }
        items.push_back(nothing);
        const auto intro = std::span(names).first(begin);
        diagnostics.add(frozenNote(node, (intro.empty() ? "" : listNames(intro) + ", then ") +
                                             listNames(std::span(names).subspan(begin))));
    }
}

/// Keeps each random track and container on the choice that it made first.
void freezePicks(const Timeline& timeline, Programme& programme, Diagnostics& diagnostics) {
    const Score& score = programme.source->score();
    const auto freeze = [&](const Node& node, std::size_t pick, const std::string& choice) {
        if (programme.frozen.picks.try_emplace(node.identity.id, std::vector{pick}).second) {
            diagnostics.add(frozenNote(node, choice));
        }
    };
    for (const Voice& voice : timeline.voices) {
        ShortId below = nothing;
        for (const Node* node = score.node(voice.node); node != nullptr;
             below = node->identity.id, node = score.node(node->parent)) {
            const auto* track = node->as<Track>();
            const auto* container = node->as<RandomSequence>();
            if (track != nullptr && track->type == Track::Type::random &&
                track->subTracks.size() > 1) {
                freeze(*node, voice.subTrack, fmt::format("sub-track {}", voice.subTrack + 1));
            } else if (container != nullptr && container->random &&
                       container->playlist.size() > 1) {
                const auto& items = container->playlist;
                const auto item = std::ranges::find(items, below, &RandomSequence::Item::node);
                freeze(*node, item - items.begin(), score.nodeName(below));
            }
        }
    }
}

/// Works out a loop from a timeline that is final up to the horizon.
class LoopFinder {
public:
    LoopFinder(const Programme& programme, const Timeline& timeline, FramePos horizon)
        : programme_(programme), timeline_(timeline), media_(programme.source->media()),
          horizon_(horizon) {}

    FrameRange find(Diagnostics& diagnostics) {
        auto found = repetitionOfVoices(timeline_, horizon_);
        if (!found) {
            found = repetitionOfSegments(timeline_, horizon_);
            if (!found || found->period.count == 0) {
                throw noLoop("never repeats exactly");
            }
            flaw_ = "some of its sounds differ from pass to pass";
            found->steadyFrom = found->begin + found->period;
        }
        repetition_ = *found;
        includeEndlessVoices();
        if (repetition_.period.count == 0) {
            throw noLoop("has nothing that repeats");
        }
        waitForSignals();
        if (!flaw_.empty()) {
            diagnostics.add({.severity = Severity::warning,
                             .kind = DiagnosticKind::inexactLoop,
                             .message = "the loop is not exact: " + flaw_,
                             .object = programme_.target->identity.label(),
                             .cure = "judge its wrap with `segue check` on the file"});
        }
        const FramePos from = FramePos{} + toFrames(programme_.script.from, timeline_.rate);
        const FramePos begin = std::max(repetition_.steadyFrom + settlingTime(), from);
        return {begin, begin + repetition_.period};
    }

private:
    Error noLoop(std::string message) const {
        return Error({.kind = DiagnosticKind::noLoop,
                      .message = std::move(message) + ", so it cannot be a file that loops",
                      .object = programme_.target->identity.label(),
                      .cure = "loop one of its parts, or render a length that does not loop",
                      .options = {"length"}});
    }

    void includeEndlessVoices() {
        const bool hasMusic = repetition_.period.count > 0 && !timeline_.plays.empty();
        for (const Voice& voice : timeline_.voices) {
            if (!isEndless(voice)) {
                continue;
            }
            const auto after = [&](std::int64_t passes) {
                return afterPasses(voice, media_.info(*voice.media), timeline_.rate, passes);
            };
            constexpr std::int64_t many = 1000;
            const Frames period = std::max(after(2) - after(1), Frames{1});
            const Frames common{std::lcm(std::max<std::int64_t>(repetition_.period.count, 1),
                                         std::min(period.count, horizon_.index))};
            if (after(1 + many) - after(1) != period * many) {
                flaw_ = fmt::format("{} does not last a whole number of frames at this rate",
                                    voice.media->name);
            }
            if (common.count <= horizon_.index / 2) {
                repetition_.period = common;
            } else if (hasMusic) {
                flaw_ = voice.media->name + " loops at a length of its own";
            } else {
                throw noLoop("has loops whose lengths do not fit each other");
            }
            FramePos steady = after(0);
            for (const Fade& fade : voice.fades) {
                steady = std::max(steady, fade.range.end);
            }
            repetition_.steadyFrom = std::max(repetition_.steadyFrom, steady);
        }
    }

    /// A level that is still on its way, after a state's fade say, must arrive before the loop.
    void waitForSignals() {
        const FramePos late{horizon_.index / 2};
        for (const Signal& signal : timeline_.signals) {
            if (signal.isSteady({late, horizon_})) {
                const bool early = !signal.moves.empty() && signal.moves.back().at < late;
                // An envelope belongs to one voice, and comes round with it.
                if (early && (signal.gameParameter != nothing ||
                              signal.moves.front().at <= repetition_.steadyFrom)) {
                    const Move& last = signal.moves.back();
                    repetition_.steadyFrom =
                        std::max(repetition_.steadyFrom, last.at + last.length);
                }
            } else if (!repeatsWithMusic(signal, late) && isUsedThroughout(signal)) {
                flaw_ = "a modulator or a parameter does not keep in step with it";
            }
        }
    }

    static bool isUsedThroughout(const Signal& signal) {
        return signal.oscillator || signal.gameParameter != nothing;
    }

    bool repeatsWithMusic(const Signal& signal, FramePos from) const {
        constexpr std::int64_t probes = 61;
        for (std::int64_t i = 0; i < probes; ++i) {
            const FramePos at = from + Frames{repetition_.period.count * i / probes};
            if (std::abs(signal.at(at) - signal.at(at - repetition_.period)) > 1e-6) {
                return false;
            }
        }
        return true;
    }

    /// Resamplers, filters and effects remember the intro for a while after it has ended.
    Frames settlingTime() const {
        const auto filters = [](const Strip& strip) {
            const auto moves = [](const Control& one) {
                return one.constant > 0 || !one.terms.empty();
            };
            return moves(strip.lowpass) || moves(strip.highpass) || moves(strip.outputLowpass) ||
                   moves(strip.outputHighpass) || !strip.effects.empty();
        };
        if (std::ranges::any_of(timeline_.voices, filters) ||
            std::ranges::any_of(timeline_.busses, filters)) {
            return Mixer(timeline_, media_).tail() + toFrames(fromSeconds(2), timeline_.rate);
        }
        const bool resampled = std::ranges::any_of(timeline_.voices, [&](const Voice& voice) {
            const MediaInfo& info = media_.info(*voice.media);
            return !info.problem &&
                   (info.rate != timeline_.rate || voice.pace.stepAt(voice.span.begin).speed != 1);
        });
        return resampled ? Mixer::lookAhead(programme_.source->score(), timeline_.rate) : Frames{};
    }

    const Programme& programme_;
    const Timeline& timeline_;
    MediaStore& media_;
    FramePos horizon_;
    Repetition repetition_;
    /// Why the loop differs from the long render, if it does.
    std::string flaw_;
};

/// The first entry cue, or else the first wrap of a looping sound, at which a steady pass begins.
FramePos nextPassStart(const Programme& programme, const Timeline& timeline, FramePos horizon,
                       FrameRange steady) {
    FramePos first = steady.begin;
    const auto music = repetitionOfSegments(timeline, horizon);
    if (music && music->period.count > 0) {
        first = music->begin;
    } else if (const auto voice = std::ranges::find_if(timeline.voices, isEndless);
               voice != timeline.voices.end()) {
        first =
            afterPasses(*voice, programme.source->media().info(*voice->media), timeline.rate, 0);
    }
    const std::int64_t period = steady.length().count;
    return first + Frames{period *
                          ((std::max(steady.begin - first, Frames{}).count + period - 1) / period)};
}

} // namespace

Extent extentOfLoopFile(Programme& programme, bool noIntro, Diagnostics& diagnostics,
                        const Progress& progress) {
    auto probe = playToHorizon(programme, progress);
    const FramePos horizon = probe->sequencer().now();
    const auto playAgain = [&] {
        probe = std::make_unique<Performance>(programme);
        probe->advanceTo(horizon, progress);
    };
    const bool restarts = programme.restartEvery.count > 0;
    if (restarts || !repetitionOfSegments(probe->timeline(), horizon)) {
        freezePlaylists(probe->timeline(), programme, diagnostics);
        playAgain();
    }
    if (!repetitionOfVoices(probe->timeline(), horizon)) {
        freezePicks(probe->timeline(), programme, diagnostics);
        playAgain();
    }
    FrameRange loop = LoopFinder(programme, probe->timeline(), horizon).find(diagnostics);
    if (!noIntro) {
        return {loop.end, Plan::Ending::loopFile, loop};
    }
    const FramePos begin = nextPassStart(programme, probe->timeline(), horizon, loop);
    loop = {begin, begin + loop.length()};
    return {.end = loop.end, .ending = Plan::Ending::loopFile, .loop = loop, .begin = begin};
}

} // namespace segue

#include "check/cache/fingerprint.hpp"

#include "base/file_stamp.hpp"
#include "base/files.hpp"
#include "base/hasher.hpp"

namespace segue {
namespace {

void hashEdits(Hasher& hash, const SourceEdits& edits) {
    for (const std::optional<Milliseconds>& trim : {edits.trimBegin, edits.trimEnd}) {
        hash.add(trim.has_value(), trim.value_or(Milliseconds{}));
    }
    for (const FadeShape& fade : {edits.fadeIn, edits.fadeOut, edits.loopCrossfade}) {
        hash.add(fade.length, fade.shape);
    }
    for (const std::optional<SourcePosition>& point : {edits.loopBegin, edits.loopEnd}) {
        if (!point) {
            hash.add(0);
        } else if (const auto* time = std::get_if<Milliseconds>(&*point)) {
            hash.add(1, *time);
        } else {
            hash.add(2, std::get<FramePos>(*point).index);
        }
    }
    hash.add(edits.mendWrap, edits.codecDelay.value_or(Frames{-1}),
             edits.codecPadding.value_or(Frames{-1}));
}

std::uint64_t hashMedia(const MediaSource& source) {
    Hasher hash;
    hashEdits(hash.add(source.content.index()), source.edits);
    if (const auto* file = std::get_if<MediaFile>(&source.content)) {
        hash.add(file->offset, file->size, file->isWem, fingerprintOf(toPath(file->path)));
    } else if (const auto* tone = std::get_if<ToneGenerator>(&source.content)) {
        hash.add(tone->wave, tone->sweep, tone->startHertz, tone->stopHertz, tone->gain.value,
                 tone->attack, tone->decay, tone->sustain, tone->release, tone->sustainLevel.value);
    }
    return hash.value();
}

template <typename Choice>
void hashChoices(Hasher& hash, const std::map<ShortId, std::vector<Choice>>& choicesByObject) {
    hash.add(choicesByObject.size());
    for (const auto& [object, choices] : choicesByObject) {
        hash.add(object, choices.size());
        for (const Choice choice : choices) {
            hash.add(choice);
        }
    }
}

class WindowHasher {
public:
    explicit WindowHasher(const SeamWindow& window) : window_(window) {}

    Hasher hash;

    void addTime(FramePos at) { hash.add(at >= never ? Frames{never.index} : at - window_.at); }

    void addStrip(const Strip& strip) {
        hash.add(strip.effects.size(), strip.sends.size(), strip.bus);
        for (const EffectUse& use : strip.effects) {
            hash.add(use.effect->type, use.effect->meterOutput);
            addControl(use.bypass);
            for (const auto& [name, control] : use.parameters) {
                hash.add(name);
                addControl(control);
            }
            usesControlGrid_ = true;
        }
        for (const Send& send : strip.sends) {
            hash.add(send.bus);
            addControl(send.decibels);
        }
        for (const Control* control :
             {&strip.decibels, &strip.lowpass, &strip.highpass, &strip.panLeftRight,
              &strip.panFrontRear, &strip.outputDecibels, &strip.outputLowpass,
              &strip.outputHighpass}) {
            addControl(*control);
        }
    }

    void addVoice(const Voice& voice) {
        addStrip(voice);
        addTime(voice.span.begin);
        addTime(voice.span.end);
        hash.add(voice.sourceOffset, voice.fades.size(), voice.pace.steps().size(),
                 voice.clip != nullptr && voice.clip->isMidi);
        for (const Pace::Step& step : voice.pace.steps()) {
            addTime(step.at);
            hash.add(step.elapsed, step.speed);
        }
        const VoiceLoop loop = voice.loop.value_or(VoiceLoop{.passes = -1});
        hash.add(loop.region.begin.index, loop.region.end.index, loop.passes);
        for (const Fade& fade : voice.fades) {
            addTime(fade.range.begin);
            addTime(fade.range.end);
            hash.add(fade.from, fade.to, fade.shape);
        }
    }

    /// What moves is sampled on a grid that starts at frame 0, and not at the seam.
    void addGridPhase() { hash.add(usesControlGrid_ ? window_.at.index % controlPeriod.count : 0); }

private:
    void addControl(const Control& control) {
        hash.add(control.constant, control.combine, control.terms.size());
        for (const Control::Term& term : control.terms) {
            if (term.signal < window_.timeline.signals.size()) {
                addSignal(window_.timeline.signals[term.signal]);
            } else {
                usesControlGrid_ = true;
            }
            if (term.curve != nullptr) {
                hash.add(term.curve->scaling, term.curve->points.size());
                for (const CurvePoint& point : term.curve->points) {
                    hash.add(point.x, point.y, point.shape);
                }
            }
        }
    }

    void addSignal(const Signal& signal) {
        hash.add(signal.initial, signal.gameParameter, signal.moves.size());
        usesControlGrid_ = usesControlGrid_ || !signal.moves.empty() || signal.oscillator;
        for (const Move& move : signal.moves) {
            addTime(move.at);
            hash.add(move.length, move.from, move.to, move.shape, move.glide);
        }
        if (const std::optional<Oscillator>& lfo = signal.oscillator) {
            addTime(lfo->start);
            hash.add(lfo->wave, lfo->cyclesPerFrame, lfo->startPhaseCycles, lfo->depth,
                     lfo->pulseWidth, lfo->smoothing, lfo->attack, lfo->seed);
        }
    }

    const SeamWindow& window_;
    bool usesControlGrid_ = false;
};

} // namespace

std::uint64_t fingerprintOf(const std::filesystem::path& file) {
    std::optional<FileStamp> stamp = stampOf(file);
    if (const auto found = stamp ? std::nullopt : findIgnoringCase(file)) {
        stamp = stampOf(*found);
    }
    std::error_code ignored;
    Hasher hash;
    hash.add(toUtf8(file.is_absolute() ? file : std::filesystem::absolute(file, ignored)));
    return (stamp ? hash.add(stamp->bytes, stamp->changed) : hash).value();
}

std::uint64_t fingerprintOf(const Seam& seam) {
    Hasher hash;
    hash.add(seam.key, seam.at.index, seam.join, seam.voice, seam.recipe.rate.hertz);
    for (const auto& [at, action] : seam.recipe.inputs) {
        hash.add(at.index, action.type, action.target, action.group.id, action.value.value);
    }
    hashChoices(hash, seam.recipe.steering.playlistItems);
    hashChoices(hash, seam.recipe.steering.picks);
    return hash.value();
}

std::optional<MediaIndex> indexOf(const MediaSource& source, const Score& score) {
    const MediaSource* first = score.media.data();
    const bool isOwn =
        !std::less{}(&source, first) && std::less{}(&source, first + score.media.size());
    return isOwn ? std::optional(static_cast<MediaIndex>(&source - first)) : std::nullopt;
}

Fingerprinter::Fingerprinter(const Score& score, bool ahead)
    : score_(score), media_(score.media.size()) {
    if (ahead) {
        // Deferred, and so never run, where no thread is to be had.
        lookingAhead_ = std::async(std::launch::async | std::launch::deferred, [this] {
            for (std::size_t index = 0; index < media_.size() && isWanted_; ++index) {
                of(score_.media[index]);
            }
        });
    }
}

std::uint64_t Fingerprinter::of(const MediaSource& source) {
    const std::optional<MediaIndex> index = indexOf(source, score_);
    if (!index) {
        return hashMedia(source);
    }
    if (std::uint64_t unknown = 0; media_[*index] == unknown) {
        media_[*index].compare_exchange_strong(unknown, hashMedia(source));
    }
    return media_[*index];
}

std::uint64_t Fingerprinter::of(std::span<const MediaIndex> media) {
    Hasher hash;
    for (const MediaIndex index : media) {
        hash.add(of(score_.media.at(index)));
    }
    return hash.value();
}

std::uint64_t Fingerprinter::of(const SeamWindow& window) {
    WindowHasher hasher(window);
    // The judges treat all seams between segments alike.
    hasher.hash.add(window.kind == Seam::Kind::clipEdge, window.kind == Seam::Kind::soundLoop,
                    window.continuous, window.ownsOverlap, window.timeline.rate.hertz,
                    window.parts.size());
    for (const FrameRange range : {window.range, window.context, window.vacant}) {
        hasher.addTime(range.empty() ? window.at : range.begin);
        hasher.addTime(range.empty() ? window.at : range.end);
    }
    for (std::size_t index = 0; index < window.parts.size(); ++index) {
        const Voice& voice = window.timeline.voices[index];
        const SeamWindow::Part& part = window.parts[index];
        hasher.hash.add(voice.media != nullptr ? of(*voice.media) : 0, part.side, part.meets,
                        part.ownStart, part.ownStop);
        hasher.addVoice(voice);
    }
    for (const BusStrip& bus : window.timeline.busses) {
        hasher.addStrip(bus);
    }
    hasher.addGridPhase();
    return hasher.hash.value();
}

} // namespace segue

#include "sequencer/sounds/playing.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

/// Below this, a loop is a pitch and not a repeat, and only its first wrap gets a marker.
constexpr Milliseconds shortestMarkedLoop{50};

/// Silence of no length would make a container race through its items.
constexpr Milliseconds lengthOfMissingMedia{1000};

/// 1,200 cents double the rate. The bound is twice Wwise's range for one slider.
double speedOfPitch(double cents) {
    return std::exp2((cents > -4800 ? std::min(cents, 4800.0) : -4800.0) / 1200);
}

class SoundPlaying final : public Playing {
public:
    SoundPlaying(SoundWorld& world, const Node& node, Parent& parent, Cueing cueing)
        : Playing(world, node, parent, std::move(cueing)), voices_(world.mix.voices),
          wrap_(stage_.agenda), crossfade_(stage_.agenda), pause_(stage_.agenda) {}

    void obey(const Command& command) override {
        const bool wasPaused = isPaused();
        Playing::obey(command);
        if (voice_ == noIndex || !voices_.isSounding(voice_)) {
            return;
        }
        switch (command.action.type) {
        case Action::Type::stop:
            voice().fades = cueing_.fading.fades;
            voices_.cut(voice_, cueing_.fading.cut);
            break;
        case Action::Type::pause:
        case Action::Type::resume:
            if (isPaused() == wasPaused) {
                break;
            }
            voices_.fadeTo(voice_, isPaused() ? silence : Decibels{}, command.fade,
                           command.action.heardShape());
            pause_.set(stage_.now + (isPaused() ? command.fade : Frames{}), [this] {
                halted_ = isPaused();
                applyPitch(pitch_->value());
            });
            break;
        case Action::Type::breakLoop:
            breakLoop();
            break;
        case Action::Type::seek:
            seek(command);
            break;
        case Action::Type::releaseEnvelope:
            voices_.releaseEnvelopes(voice_);
            break;
        default:
            break;
        }
    }

    /// A guess: with no envelope to end it, a one-shot plays out and an endless loop stops.
    void noteOff() override {
        if (voice_ == noIndex) {
            if (!hasBegun() && node_.as<Sound>()->loopCount.value == 0) {
                end();
            }
            return;
        }
        bool breaks = false;
        for (const Node* at = &node_; at != nullptr; at = stage_.score.node(at->parent)) {
            breaks = breaks || at->midi.breakOnNoteOff;
        }
        const bool envelopeStops = voices_.releaseEnvelopes(voice_);
        if (breaks) {
            breakLoop();
        } else if (!envelopeStops && !streamLength()) {
            voices_.cut(voice_, stage_.now);
        }
    }

private:
    Voice& voice() const { return stage_.timeline.voices[voice_]; }

    const MediaSource* mediaForNote(const MediaSource& media) {
        const auto* synth = std::get_if<SynthGenerator>(&media.content);
        if (synth != nullptr) {
            stage_.reportApproximated("Wwise Synth One", node_.identity);
        }
        if (synth == nullptr || !synth->followsNote || !cueing_.note) {
            return &media;
        }
        return &stage_.tunedTo(media, cueing_.note->key);
    }

    double speedAt(double cents) const {
        const double exact = halted_ ? 0 : speedOfPitch(cents);
        // On the engine's steps a loop drifts, so that no pass is like the last.
        return loop_ && !stage_.grid.isKept() ? exact : stage_.grid.speedNear(exact, info_->rate);
    }

    void begin() override {
        const Sound& sound = *node_.as<Sound>();
        if (!sound.media || stage_.now >= cueing_.fading.cut) {
            end();
            return;
        }
        media_ = mediaForNote(stage_.score.media[*sound.media]);
        info_ = &stage_.infoOf(*media_);
        length_ = info_->problem ? toFrames(lengthOfMissingMedia, info_->rate) : info_->length;
        if (const auto* generator = std::get_if<SilenceGenerator>(&media_->content)) {
            const Randomized<Milliseconds> range{generator->length, generator->minOffset,
                                                 generator->maxOffset};
            length_ =
                std::max(toFrames(stage_.draw(range, node_.identity.id, Draw::length), info_->rate),
                         Frames{});
        }
        const int passes = stage_.draw(sound.loopCount, node_.identity.id, Draw::loopCount);
        // A guess: with no loop points a sound repeats whole; with them, its head and tail play
        // once.
        const FrameRange region = info_->loop.value_or(FrameRange{{}, FramePos{} + length_});
        if (passes != 1 && !info_->problem && !region.empty()) {
            loop_ = VoiceLoop{region, std::max(passes, 0)};
        }
        Frames position;
        if (sound.startsAtRandom && loop_) {
            const Randomized<double> within{static_cast<double>(region.begin.index), 0,
                                            static_cast<double>(region.length().count - 1)};
            position = nearestFrames(stage_.draw(within, node_.identity.id, Draw::startPosition));
        }
        startVoice(parent_.soundStarting(stage_.timeline.voices.size()), position);
        if (!loop_ && !cueing_.note && !std::holds_alternative<SilenceGenerator>(media_->content)) {
            stage_.mark(Marker::Kind::shot, node_.identity.name,
                        fmt::format("it plays \"{}\"", media_->name));
        }
        if (const auto wanted = parent_.crossfadeWanted()) {
            crossfadeLength_ = wanted;
        }
        reschedule();
    }

    void startVoice(const Handover& previous, Frames position) {
        MixState& mix = world_.mix;
        Modulation modulation{.note = cueing_.note};
        Voice fresh{mix.router.stripOf(node_, *media_, modulation)};
        Control pitch = mix.router.pitchOf(node_, modulation);
        if (cueing_.note && node_.midiNoteTracking.value.enabled) {
            pitch.constant +=
                100.0 * cueing_.note->key - 100.0 * node_.midiNoteTracking.value.rootNote;
        }
        pitch_.emplace(mix.signals, std::move(pitch), [this](double cents) { applyPitch(cents); });
        fresh.media = media_;
        fresh.span = {stage_.now, never};
        fresh.pace = Pace(stage_.now, speedAt(pitch_->value()));
        fresh.sourceOffset = position;
        fresh.loop = loop_;
        fresh.fades = cueing_.fading.fades;
        fresh.node = node_.identity.id;
        fresh.play = cueing_.play;
        continueStream(fresh, previous);
        const std::size_t index = stage_.timeline.voices.size();
        voice_ = voices_.start(std::move(fresh), std::move(modulation), [this, index] {
            if (index == voice_) {
                finish();
            }
        });
        voices_.cut(voice_, cueing_.fading.cut);
    }

    /// Shares the last sound's origin, so that rounding to output frames leaves no gap or overlap.
    void continueStream(Voice& fresh, const Handover& previous) const {
        if (!previous.streamEnd) {
            return;
        }
        const Voice& last = stage_.timeline.voices[previous.voice];
        if (stage_.infoOf(*last.media).rate == info_->rate &&
            last.pace.steps().back().speed == fresh.pace.steps().back().speed) {
            fresh.pace = last.pace;
            fresh.sourceOffset = last.sourceOffset - *previous.streamEnd;
        }
    }

    /// Nothing if it is endless.
    std::optional<Frames> streamLength() const {
        if (std::holds_alternative<SynthGenerator>(media_->content)) {
            return std::nullopt;
        }
        if (!loop_) {
            return length_;
        }
        const double repeats = static_cast<double>(loop_->region.length().count) *
                               static_cast<double>(loop_->passes - 1);
        return loop_->passes == 0 ? std::nullopt : std::optional(length_ + nearestFrames(repeats));
    }

    FramePos frameOf(Frames streamPosition) const {
        const auto sourceFrames =
            static_cast<double>((streamPosition - voice().sourceOffset).count);
        return voice().pace.frameOf(sourceFrames * stage_.options.rate.hertz / info_->rate.hertz);
    }

    /// How many wraps lie at or before the present.
    std::int64_t wrapsSoFar() const {
        const double position =
            static_cast<double>(voice().sourceOffset.count) +
            voice().pace.elapsedAt(stage_.now) * info_->rate.hertz / stage_.options.rate.hertz;
        const double passes = (position - static_cast<double>(loop_->region.begin.index)) /
                              static_cast<double>(loop_->region.length().count);
        return std::max<std::int64_t>(nearestFrames(std::floor(passes)).count, 0);
    }

    void reschedule() {
        const auto length = streamLength();
        const FramePos end = length ? frameOf(*length) : never;
        voices_.setEnd(voice_, end);
        if (crossfadeLength_ && end < never) {
            scheduleCrossfade(*crossfadeLength_, end);
        } else {
            crossfade_.cancel();
        }
        const bool wraps = loop_ && !cueing_.note && marksWraps_ &&
                           (loop_->passes == 0 || wrapsMarked_ + 1 < loop_->passes);
        const FramePos wrap =
            wraps ? frameOf(Frames{loop_->region.end.index} + loop_->region.length() * wrapsMarked_)
                  : never;
        wrap_.set(std::max(wrap, stage_.now), [this] { markWrap(); });
    }

    void markWrap() {
        if (!voices_.isSounding(voice_)) {
            return;
        }
        ++wrapsMarked_;
        marksWraps_ = toMilliseconds(loop_->region.length(), info_->rate) >= shortestMarkedLoop;
        stage_.mark(Marker::Kind::loop, node_.identity.name,
                    info_->loop ? "loop points: " + info_->loopOrigin : "the whole file loops");
        stage_.noteReturn();
        reschedule();
    }

    /// It starts one to two buffers ahead of its exact time, but leaves the first half of the sound
    /// alone, and lasts no longer than that half.
    void scheduleCrossfade(Frames wanted, FramePos end) {
        const EngineGrid& grid = stage_.grid;
        const FramePos begin = voice().span.begin;
        const Frames half{(end - begin).count / 2};
        const FramePos middle = end - half;
        const FramePos earliest =
            grid.bufferStart(middle) > begin ? grid.bufferStart(middle) : middle;
        const FramePos start = std::max(
            {grid.bufferStart(end - std::min(wanted, half)) - grid.buffer(), earliest, stage_.now});
        const Frames length =
            std::min({grid.fadeLength(toMilliseconds(wanted, stage_.options.rate)),
                      grid.wholeBuffersIn(half), start == stage_.now ? end - start : half});
        crossfade_.set(start, [this, length] { handOver(length); });
    }

    void handOver(Frames overlap) {
        crossfadeLength_.reset();
        if (const auto shape = parent_.handOver(overlap, voice_)) {
            cueing_.fading.add(Fading::out(stage_.now, overlap, *shape));
            voice().fades = cueing_.fading.fades;
            voices_.cut(voice_, cueing_.fading.cut);
        }
    }

    void applyPitch(double cents) {
        if (const double speed = speedAt(cents);
            voices_.isSounding(voice_) && speed != voice().pace.steps().back().speed) {
            voice().pace.setSpeed(stage_.now, speed);
            reschedule();
        }
    }

    void breakLoop() {
        if (loop_ && voices_.isSounding(voice_)) {
            const std::int64_t passes = wrapsSoFar() + 1;
            loop_->passes = loop_->passes == 0 ? passes : std::min(loop_->passes, passes);
            voice().loop = loop_;
            reschedule();
        }
    }

    void seek(const Command& command) {
        const Frames position =
            command.action.relative
                ? nearestFrames(command.value / 100 * static_cast<double>(length_.count))
                : toFrames(fromSeconds(command.value), info_->rate);
        voices_.cut(voice_, stage_.now);
        startVoice({}, std::max(position, Frames{}));
        wrapsMarked_ = loop_ ? wrapsSoFar() : 0;
        reschedule();
    }

    void finish() {
        const auto length = streamLength();
        const bool ranOut =
            length && voice().pace.steps().size() == 1 && frameOf(*length) == stage_.now;
        end({voice_, ranOut ? length : std::nullopt});
    }

    VoicePool& voices_;
    const MediaSource* media_ = nullptr;
    const MediaInfo* info_ = nullptr;
    /// In source frames.
    Frames length_;
    std::optional<VoiceLoop> loop_;
    std::size_t voice_ = noIndex;

    std::int64_t wrapsMarked_ = 0;
    bool marksWraps_ = true;
    std::optional<Frames> crossfadeLength_;
    /// Paused, and past the pause's fade.
    bool halted_ = false;
    std::optional<SignalBoard::Watch> pitch_;
    Alarm wrap_;
    Alarm crossfade_;
    Alarm pause_;
};

} // namespace

std::unique_ptr<Playing> makeSoundPlaying(SoundWorld& world, const Node& node,
                                          Playing::Parent& parent, Cueing cueing) {
    return std::make_unique<SoundPlaying>(world, node, parent, std::move(cueing));
}

} // namespace segue

#include "media/media_store.hpp"

#include "media/edited_audio.hpp"
#include "media/loudness_meter.hpp"
#include "media/open_media.hpp"

#include <fmt/format.h>

#include <cstring>
#include <unordered_map>

namespace segue {
namespace {

/// Values laid end to end, to tell sources apart. Every voice asks for one, so it stays off the
/// heap unless a path is very long.
class SourceKey {
public:
    template <typename... Values>
    explicit SourceKey(const Values&... values) {
        add(values...);
    }
    std::string_view text() const { return {text_.data(), text_.size()}; }

private:
    template <typename... Values>
    void add(const Values&... values) {
        (addOne(values), ...);
    }
    /// For numbers and the types that wrap one. A struct with padding would not do.
    template <typename T>
    void addOne(const T& value) {
        static_assert(std::is_trivially_copyable_v<T> && sizeof value <= 8);
        addBytes(&value, sizeof value);
    }
    template <typename T>
    void addOne(const std::optional<T>& value) {
        value ? add(true, *value) : add(false);
    }
    template <typename... Types>
    void addOne(const std::variant<Types...>& value) {
        std::visit([&](const auto& held) { this->add(value.index(), held); }, value);
    }
    void addOne(const std::string& value) {
        add(value.size());
        addBytes(value.data(), value.size());
    }
    void addOne(const FadeShape& fade) { add(fade.length, fade.shape); }
    void addOne(const MediaFile& file) { add(file.path, file.offset, file.size, file.isWem); }
    void addOne(const SilenceGenerator& quiet) { add(quiet.length); }
    void addOne(const AbsentMedia& absent) { add(describe(absent.reason)); }
    void addOne(const ToneGenerator& tone) {
        add(tone.wave, tone.sweep, tone.startHertz, tone.stopHertz, tone.gain, tone.attack,
            tone.decay, tone.sustain, tone.release, tone.sustainLevel);
    }
    void addOne(const SourceEdits& edits) {
        add(edits.trimBegin, edits.trimEnd, edits.fadeIn, edits.fadeOut, edits.loopBegin,
            edits.loopEnd, edits.loopCrossfade, edits.mendWrap, edits.codecDelay,
            edits.codecPadding);
    }
    void addBytes(const void* bytes, std::size_t count) {
        text_.resize(text_.size() + count);
        std::memcpy(text_.end() - count, bytes, count);
    }

    fmt::memory_buffer text_;
};

/// Makes each value once. Threads make different values at the same time.
template <typename Value>
class OncePerKey {
public:
    /// `make` returns a unique_ptr.
    template <typename Make>
    Value& get(const SourceKey& key, const Make& make) {
        std::unique_lock lock(mutex_);
        const auto known = slots_.find(key.text());
        Slot& slot = known != slots_.end() ? known->second : slots_[std::string(key.text())];
        lock.unlock();
        const std::scoped_lock making(slot.mutex);
        if (!slot.value) {
            slot.value = make();
        }
        return *slot.value;
    }

private:
    struct Slot {
        std::mutex mutex;
        std::unique_ptr<Value> value;
    };

    struct Hash : std::hash<std::string_view> {
        using is_transparent = void;
    };

    std::mutex mutex_;
    std::unordered_map<std::string, Slot, Hash, std::equal_to<>> slots_;
};

MidiInfo midiOrProblem(const MediaSource& source) {
    try {
        return readMidi(source);
    } catch (const Error& error) {
        return {.problem = error.diagnostic};
    }
}

} // namespace

struct MediaStore::State {
    explicit State(std::size_t budgetBytes) : cache(budgetBytes) {}

    DecodedAudio& unedited(const MediaSource& source) {
        const SourceKey key(source.content, source.edits.codecDelay, source.edits.codecPadding);
        return decoded.get(key, [&] {
            return std::make_unique<DecodedAudio>(source, cache, readAhead, lateProblems);
        });
    }

    EditedAudio& audio(const MediaSource& source) {
        return edited.get(SourceKey(source.content, source.edits), [&] {
            return std::make_unique<EditedAudio>(unedited(source), source.edits);
        });
    }

    BlockCache cache;
    Diagnostics lateProblems;
    OncePerKey<DecodedAudio> decoded;
    OncePerKey<EditedAudio> edited;
    OncePerKey<MidiInfo> midi;
    OncePerKey<std::optional<Decibels>> loudness;
    /// Last, so that its thread stops before what it works on goes away.
    ReadAhead readAhead;
};

MediaStore::MediaStore(std::size_t budgetBytes) : state_(std::make_unique<State>(budgetBytes)) {}

MediaStore::~MediaStore() = default;

const MediaInfo& MediaStore::info(const MediaSource& source) {
    return state_->audio(source).info();
}

const MidiInfo& MediaStore::midi(const MediaSource& source) {
    return state_->midi.get(SourceKey(source.content),
                            [&] { return std::make_unique<MidiInfo>(midiOrProblem(source)); });
}

std::optional<Decibels> MediaStore::loudness(const MediaSource& source, LoudnessMeasure measure) {
    return state_->loudness.get(SourceKey(source.content, source.edits, measure), [&] {
        return std::make_unique<std::optional<Decibels>>(
            measureSourceLoudness(reader(source), measure));
    });
}

MediaReader& MediaStore::reader(const MediaSource& source) {
    return state_->audio(source);
}

void MediaStore::startReadingAhead() {
    state_->readAhead.start();
}

BlockCache& MediaStore::cache() {
    return state_->cache;
}

void MediaStore::noteIfChanged(const MediaSource& source) {
    state_->unedited(source).noteIfChanged();
}

std::vector<Diagnostic> MediaStore::lateProblems() const {
    return state_->lateProblems.all();
}

} // namespace segue

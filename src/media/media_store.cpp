#include "media/media_store.hpp"

#include "media/edited_audio.hpp"
#include "media/loudness_meter.hpp"
#include "media/open_media.hpp"
#include "media/source_key.hpp"

#include <unordered_map>

namespace segue {
namespace {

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

    bool has(const SourceKey& key) {
        const std::scoped_lock lock(mutex_);
        return slots_.contains(key.text());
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

FrameRange findSoundingRange(MediaReader& reader) {
    constexpr Frames step{4096};
    const auto isHeard = [](float sample) { return std::abs(sample) > 1e-4F; };
    const int channels = reader.info().channels;
    std::vector<float> samples(step.count * channels);
    FrameRange range{{}, FramePos{} + reader.info().length};
    for (Frames quiet = step; quiet == step && !range.empty(); range.begin += quiet) {
        reader.read(range.begin, samples);
        quiet = {(std::ranges::find_if(samples, isHeard) - samples.begin()) / channels};
    }
    for (Frames quiet = step; quiet == step && !range.empty(); range.end += -quiet) {
        reader.read(range.end - step, samples);
        quiet = {(std::find_if(samples.rbegin(), samples.rend(), isHeard) - samples.rbegin()) /
                 channels};
    }
    return range;
}

/// It cannot be measured from end to end.
bool isEndless(const MediaSource& source) {
    return std::holds_alternative<SynthGenerator>(source.content);
}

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
        const SourceKey key(source.content, source.edits.codecDelay, source.edits.codecPadding,
                            source.edits.removeDcOffset);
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
    OncePerKey<FrameRange> soundingRanges;
    /// Last, so that its thread stops before what it works on goes away.
    ReadAhead readAhead;
};

MediaStore::MediaStore(std::size_t budgetBytes) : state_(std::make_unique<State>(budgetBytes)) {}

MediaStore::~MediaStore() = default;

const MediaInfo& MediaStore::info(const MediaSource& source) {
    return state_->audio(source).info();
}

MediaInfo MediaStore::glance(const MediaSource& source) {
    if (state_->edited.has(SourceKey(source.content, source.edits))) {
        return info(source);
    }
    DecodedAudio audio(source, state_->cache, state_->readAhead, state_->lateProblems);
    return EditedAudio(audio, source.edits).info();
}

const MidiInfo& MediaStore::midi(const MediaSource& source) {
    return state_->midi.get(SourceKey(source.content),
                            [&] { return std::make_unique<MidiInfo>(midiOrProblem(source)); });
}

std::optional<Decibels> MediaStore::loudness(const MediaSource& source, LoudnessMeasure measure) {
    if (isEndless(source)) {
        return std::nullopt;
    }
    return state_->loudness.get(SourceKey(source.content, source.edits, measure), [&] {
        return std::make_unique<std::optional<Decibels>>(
            measureSourceLoudness(reader(source), measure));
    });
}

FrameRange MediaStore::soundingRange(const MediaSource& source) {
    if (isEndless(source)) {
        return {{}, FramePos{} + info(source).length};
    }
    return state_->soundingRanges.get(SourceKey(source.content, source.edits), [&] {
        return std::make_unique<FrameRange>(findSoundingRange(reader(source)));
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

std::optional<FileStamp> MediaStore::stampWhenOpened(const MediaSource& source) {
    return state_->unedited(source).stampWhenOpened();
}

void MediaStore::noteIfChanged(const MediaSource& source) {
    state_->unedited(source).noteIfChanged();
}

std::vector<Diagnostic> MediaStore::lateProblems() const {
    return state_->lateProblems.all();
}

} // namespace segue

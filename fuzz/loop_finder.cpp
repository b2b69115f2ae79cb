// The input describes a recording, since mutated samples would hardly ever repeat or keep a beat.
// Its first bytes are a Header, and each four after that a Note. The decoders have fuzzers of their
// own.

#include "app/looping/loop_points.hpp"
#include "base/diagnostics.hpp"
#include "base/random.hpp"
#include "common/require.hpp"
#include "loops/bake.hpp"
#include "loops/finder.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace segue::fuzz {
namespace {

struct Header {
    std::uint8_t rate, channels, passes, tempo, bars, beatsPerBar, tagBegin, tagEnd, verdicts;
};

struct Note {
    std::uint8_t kind, length, level, pitch;
};

class MadeAudio final : public MediaReader {
public:
    MadeAudio(const Header& header, std::span<const Note> notes) {
        // Low rates give the most seconds for the work.
        constexpr std::array rates{2000, 300, 441, 1000, 2801, 8000, 44'100, 384'000};
        info_.rate = {rates.at(header.rate % rates.size())};
        info_.channels = 1 + header.channels % 2;
        const std::size_t most =
            std::min(12 * info_.rate.hertz, info_.rate.hertz > 8000 ? 50'000 : 16'000);
        for (const Note& note : notes) {
            if (samples_.size() < most) {
                add(note);
            }
        }
        const std::size_t pass = samples_.size();
        samples_.resize(std::min(pass * (8 + header.passes % 24) / 8, most));
        for (std::size_t at = pass; at < samples_.size(); ++at) {
            samples_[at] = samples_[at - pass];
        }
        info_.length = {std::ssize(samples_)};
        const FrameRange tagged{{info_.length.count * header.tagBegin / 255},
                                {info_.length.count * header.tagEnd / 255}};
        info_.loop = tagged.empty() ? std::nullopt : std::optional(tagged);
    }

    const MediaInfo& info() const override { return info_; }
    void read(FramePos from, std::span<float> into) override {
        for (std::int64_t index = 0; index < std::ssize(into); ++index) {
            const std::int64_t at = from.index + index / info_.channels;
            into[index] = at >= 0 && at < std::ssize(samples_) ? samples_[at] : 0;
        }
    }
    void readWrapping(FramePos from, std::span<float> into) override { read(from, into); }
    std::uint32_t channelMask() const override { return 3; }

private:
    void add(const Note& note) {
        // The last is the loudest that a decoder lets through.
        constexpr std::array levels{0.5, 0.2, 1.0, 0.02, 1e-3, 1e-20, 30.0, 1e3, 0x1p20};
        const double level = levels.at(note.level % levels.size());
        const std::int64_t length = std::int64_t{info_.rate.hertz} * note.length / 100 + 1;
        RandomStream random(note.pitch, 0);
        for (std::int64_t at = 0; at < std::min<std::int64_t>(length, 50'000); ++at) {
            const double noise = static_cast<double>(random.below(2001)) / 1000 - 1;
            const double tone = std::sin(static_cast<double>(at * note.pitch) / 81);
            const double decay =
                std::exp(-6 * static_cast<double>(at) / static_cast<double>(length));
            const std::array kinds{noise * decay, tone * decay, noise, tone, 1.0, 0.0};
            samples_.push_back(static_cast<float>(level * kinds.at(note.kind % kinds.size())));
        }
    }

    MediaInfo info_;
    std::vector<float> samples_;
};

LoopHints hintsOf(const Header& header) {
    LoopHints hints{.beatsPerBar = 1 + (header.beatsPerBar + 3) % 32};
    if (header.tempo >= 128) {
        hints.bpm = 20 + (header.tempo - 128) * 380.0 / 127;
    }
    if (header.bars >= 128) {
        hints.bars = header.bars == 255 ? 10'000 : header.bars - 127;
    }
    return hints;
}

void checkLoop(const LoadedAudio& recording, const Loop& loop) {
    require(FramePos{} <= loop.first && loop.first <= loop.range.begin && !loop.range.empty() &&
                loop.range.begin < recording.end(),
            "a loop starts within its file, and has a length");
    require(!loop.tempo || (loop.tempo->bpm > 0 && std::isfinite(loop.tempo->bpm)),
            "a tempo is a number");
    // The last bar may be a rest that the file leaves out.
    const Frames rest = loop.tempo ? recording.frames(loop.tempo->bar()) + Frames{1} : Frames{};
    require(loop.range.end <= recording.end() + rest, "a loop ends within its file");
    require(loop.confidence >= 0 && loop.confidence <= 1, "confidence is from 0 to 1");
}

void checkBaked(const LoadedAudio& recording, const Loop& loop) {
    checkLoop(recording, loop);
    const BakedLoop baked = bake(recording, loop);
    require(baked.loop.length() == loop.range.length() &&
                std::ssize(baked.stereo) == 2 * baked.loop.end.index,
            "the file ends with one pass");
    require(std::ranges::all_of(baked.stereo, [](float sample) { return std::abs(sample) <= 1; }),
            "its samples are within full scale");
}

void checkPointsOf(const LoadedAudio& recording, const Loop& loop) {
    // Below that, a frame is too long for a join to be told by its milliseconds.
    if (recording.rate().hertz >= 2000) {
        const Loop again = loopAt(pointsOf(loop, recording.rate()), recording.end() - FramePos{},
                                  recording.rate());
        const auto partsOf = [](const Loop& each) {
            return std::tie(each.range, each.first, each.join, each.before, each.after, each.tempo);
        };
        require(partsOf(again) == partsOf(loop), "a loop's points give the same loop");
    }
}

void checkGivenPoints(const LoadedAudio& recording, const Header& header) {
    const Frames length = recording.end() - FramePos{};
    LoopPoints points{.begin = {length.count * header.tagBegin / 250},
                      .end = FramePos{length.count * header.tagEnd / 250},
                      .join = static_cast<Loop::Join>(header.verdicts % 4)};
    if (header.bars % 2 == 1) {
        points.joinLength = {header.tempo * header.tempo / 32.0};
    }
    try {
        checkBaked(recording, loopAt(points, length, recording.rate()));
    } catch (const Error& error) {
        require(!error.diagnostic.options.empty(), "a refusal names what to change");
    }
}

void checkFinder(const Header& header, std::span<const Note> notes) {
    MadeAudio audio(header, notes);
    std::vector<Loop> loops;
    const LoadedAudio recording(audio, 1);
    try {
        loops = findLoops(
            recording, hintsOf(header),
            [&, asked = 0U](const Loop& loop) mutable {
                checkLoop(recording, loop);
                return ((header.verdicts >> (asked++ % 8)) & 1U) == 0;
            },
            1);
    } catch (const Error&) {
        return;
    }
    for (const Loop& loop : loops) {
        checkBaked(recording, loop);
        checkPointsOf(recording, loop);
    }
    checkGivenPoints(recording, header);
    require(std::ranges::is_sorted(loops, std::greater{}, &Loop::confidence), "the best is first");
}

} // namespace
} // namespace segue::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace segue::fuzz;
    Header header{};
    if (size >= sizeof header + sizeof(Note)) {
        std::memcpy(&header, data, sizeof header);
        std::vector<Note> notes((size - sizeof header) / sizeof(Note));
        std::memcpy(notes.data(), data + sizeof header, notes.size() * sizeof(Note));
        checkFinder(header, notes);
    }
    return 0;
}

#include "audio_files/tune.hpp"

#include "base/random.hpp"

#include <array>
#include <cmath>
#include <numbers>

namespace segue::test {
namespace {

void addPartial(Audio& audio, double atSeconds, double hertz, double peak, double decaySeconds) {
    const auto first = static_cast<std::size_t>(std::lround(atSeconds * audio.hertz));
    const double angle = 2 * std::numbers::pi * hertz / audio.hertz;
    const double fall = std::pow(1e-4, 1 / (decaySeconds * audio.hertz));
    // A resonator, since a sine for each sample would take most of a test's time.
    const double feedback = 2 * fall * std::cos(angle);
    std::array<double, 2> last{peak * std::sin(angle), 0};
    const std::size_t end = std::min(audio.samples.size(),
                                     first + static_cast<std::size_t>(decaySeconds * audio.hertz));
    for (std::size_t at = first; at < end; ++at) {
        audio.samples[at] += static_cast<float>(last[1]);
        last = {feedback * last[0] - fall * fall * last[1], last[0]};
    }
}

void addHit(Audio& audio, double atSeconds, double peak, RandomStream& random) {
    const auto first = static_cast<std::size_t>(std::lround(atSeconds * audio.hertz));
    for (int at = 0; at < audio.hertz / 10; ++at) {
        audio.samples[first + at] +=
            static_cast<float>(peak * (static_cast<double>(random.below(2001)) / 1000 - 1) *
                               std::exp(-80.0 * at / audio.hertz));
    }
}

} // namespace

std::int64_t Tune::frames() const {
    return std::llround(seconds() * hertz);
}

Audio Tune::bounce() const {
    Audio audio{hertz, 1, std::vector<float>(frames() + hertz)};
    RandomStream melody(seed, 0);
    RandomStream noise(seed, 1);
    const auto addNote = [&](double at, std::uint64_t degree, double peak, double decay) {
        constexpr std::array major{0, 2, 4, 5, 7, 9, 11};
        const std::uint64_t octave = degree / 7;
        const double pitch =
            rootHertz * std::exp2(static_cast<double>(octave) + major.at(degree % 7) / 12.0);
        addPartial(audio, at, pitch, hasNotes ? peak : 0, decay);
        addPartial(audio, at, 2 * pitch, hasNotes ? peak / 3 : 0, decay / 2);
    };
    for (int eighth = 0; eighth < 8 * bars; ++eighth) {
        const double at = eighth * 30 / bpm;
        constexpr std::array<std::uint64_t, 4> chords{0, 3, 0, 4};
        const std::uint64_t chord = chords.at(eighth / 8 % 4);
        addNote(at, 7 + chord + 2 * melody.below(3), 0.1, 1.1);
        if (eighth % 2 == 0) {
            for (const std::uint64_t third : {0, 2, 4}) {
                addNote(at, chord + third, 0.07, 1.4);
            }
            addPartial(audio, at, 60, hasDrums ? 0.2 : 0, 0.3);
        }
        addHit(audio, at, hasDrums ? (eighth % 2 == 0 ? 0.15 : 0.05) : 0, noise);
    }
    return audio;
}

Audio Tune::loop() const {
    Audio audio = bounce();
    for (std::size_t at = frames(); at < audio.samples.size(); ++at) {
        audio.samples[at % frames()] += audio.samples[at];
    }
    audio.samples.resize(frames());
    return audio;
}

Audio cycled(const Audio& audio, std::int64_t from, std::int64_t frames) {
    Audio result{audio.hertz, audio.channels};
    for (std::int64_t at = from * audio.channels; at < (from + frames) * audio.channels; ++at) {
        const std::int64_t size = std::ssize(audio.samples);
        result.samples.push_back(audio.samples[(at % size + size) % size]);
    }
    return result;
}

Audio scaled(Audio audio, float gain) {
    for (float& sample : audio.samples) {
        sample *= gain;
    }
    return audio;
}

} // namespace segue::test

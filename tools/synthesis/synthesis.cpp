#include "synthesis/synthesis.hpp"

#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "base/random.hpp"

#include <sndfile.hh>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace segue::synthesis {
namespace {

constexpr double framesPerSecond = rate.hertz;
constexpr double turn = 2 * std::numbers::pi;

std::int64_t frameAt(double seconds) {
    return toFrames(fromSeconds(seconds), rate).count;
}

double smoothStep(double share) {
    const double t = std::clamp(share, 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

double levelAt(const Envelope& envelope, double seconds) {
    return smoothStep(seconds / envelope.attack) * std::exp(-seconds / envelope.decay) *
           smoothStep(1 - (seconds - envelope.hold) / envelope.release);
}

/// Adds what `next` gives, frame by frame, under the envelope.
template <typename Oscillator>
void addShaped(Recording& into, const Envelope& envelope, Placement placement, Oscillator next) {
    // The envelope is worked out once a step, and is straight in between.
    constexpr std::int64_t step = 32;
    // By then it has fallen by 87 dB.
    const double faded = 10 * envelope.decay;
    const double angle = (placement.pan + 1) * turn / 8;
    const double left = placement.gain * std::cos(angle);
    const double right = placement.gain * std::sin(angle);
    const auto start = frameAt(envelope.start);
    const auto length = frameAt(std::min(envelope.hold + envelope.release, faded));
    const auto frames = static_cast<std::int64_t>(into.frames());
    double level = 0;
    for (std::int64_t done = 0; done < length && start + done + step <= frames; done += step) {
        const double target = levelAt(envelope, static_cast<double>(done + step) / framesPerSecond);
        const double slope = (target - level) / step;
        for (auto frame = std::max<std::int64_t>(start + done, 0); frame < start + done + step;
             ++frame) {
            const double sample = next() * (level += slope);
            into.samples[static_cast<std::size_t>(2 * frame)] += static_cast<float>(sample * left);
            into.samples[static_cast<std::size_t>(2 * frame + 1)] +=
                static_cast<float>(sample * right);
        }
        level = target;
    }
}

double onePoleGain(double hertz) {
    return 1 - std::exp(-turn * hertz / framesPerSecond);
}

void writeAs(int format, const std::filesystem::path& path, const Recording& recording) {
    SndfileHandle file(toUtf8(path), SFM_WRITE, format, 2, rate.hertz);
    file.command(SFC_SET_CLIPPING, nullptr, SF_TRUE);
    const auto frames = static_cast<sf_count_t>(recording.frames());
    if (file.writef(recording.samples.data(), frames) != frames) {
        throw Error({.kind = DiagnosticKind::unwritable,
                     .message = std::string("cannot be written: ") + file.strError(),
                     .file = toUtf8(path),
                     .cure = "check the folder and the free disk space"});
    }
}

} // namespace

Recording::Recording(double seconds) : samples(2 * static_cast<std::size_t>(frameAt(seconds))) {}

double hertzOf(double midiKey) {
    return 440 * std::exp2((midiKey - 69) / 12);
}

void addSine(Recording& into, double hertz, const Envelope& envelope, Placement placement) {
    const double advance = turn * hertz / framesPerSecond;
    addShaped(
        into, envelope, placement,
        [twiceCosine = 2 * std::cos(advance), now = 0.0, before = -std::sin(advance)]() mutable {
            const double following = twiceCosine * now - before;
            before = now;
            return now = following;
        });
}

void addThump(Recording& into, double fromHertz, double toHertz, const Envelope& envelope,
              Placement placement) {
    addShaped(into, envelope, placement, [toHertz, hertz = fromHertz, phase = 0.0]() mutable {
        hertz += (toHertz - hertz) / 1200;
        return std::sin(phase += turn * hertz / framesPerSecond);
    });
}

void addNoise(Recording& into, double lowHertz, double highHertz, const Envelope& envelope,
              Placement placement, std::uint64_t seed) {
    RandomStream random(seed, 0);
    const double high = onePoleGain(highHertz);
    const double low = onePoleGain(lowHertz);
    std::array<double, 3> poles{};
    addShaped(into, envelope, placement, [&] {
        poles[0] += high * (random.between(-1, 1) - poles[0]);
        poles[1] += high * (poles[0] - poles[1]);
        poles[2] += low * (poles[1] - poles[2]);
        return poles[1] - poles[2];
    });
}

/// A feedback delay network with a Householder matrix.
void addReverb(Recording& to, double seconds, double wetGain) {
    struct Line {
        std::vector<double> ring;
        double feedback = 0;
        double damped = 0;
        std::size_t at = 0;
    };
    std::vector<Line> lines;
    for (const std::size_t length : {1433U, 1789U, 2137U, 2473U, 2897U, 3323U, 3851U, 4421U}) {
        const double lossPerPass = -60 * static_cast<double>(length) / framesPerSecond / seconds;
        lines.push_back({std::vector<double>(length), toGain({lossPerPass})});
    }
    const double damping = onePoleGain(5000);
    for (std::size_t frame = 0; frame < to.frames(); ++frame) {
        std::array<double, 2> wet{};
        double sum = 0;
        for (std::size_t n = 0; n < lines.size(); ++n) {
            Line& line = lines[n];
            line.damped += damping * (line.ring[line.at] * line.feedback - line.damped);
            sum += line.damped;
            wet[n % 2] += n % 4 < 2 ? line.damped : -line.damped;
        }
        for (std::size_t n = 0; n < lines.size(); ++n) {
            Line& line = lines[n];
            line.ring[line.at] = to.samples[2 * frame + n % 2] + line.damped - sum / 4;
            line.at = line.at + 1 == line.ring.size() ? 0 : line.at + 1;
        }
        to.samples[2 * frame] += static_cast<float>(wet[0] * wetGain);
        to.samples[2 * frame + 1] += static_cast<float>(wet[1] * wetGain);
    }
}

void fadeEnd(Recording& recording, double seconds) {
    const auto length = std::min(static_cast<std::size_t>(frameAt(seconds)), recording.frames());
    for (std::size_t left = 0; left < 2 * length; ++left) {
        const std::size_t framesLeft = left / 2;
        recording.samples[recording.samples.size() - 1 - left] *= static_cast<float>(
            smoothStep(static_cast<double>(framesLeft) / static_cast<double>(length)));
    }
}

void writeWav(const std::filesystem::path& path, const Recording& recording) {
    writeAs(SF_FORMAT_WAV | SF_FORMAT_PCM_16, path, recording);
}

void writeMp3(const std::filesystem::path& path, const Recording& recording) {
    writeAs(SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, path, recording);
}

} // namespace segue::synthesis

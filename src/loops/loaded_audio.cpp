#include "loops/loaded_audio.hpp"

#include "base/parallel.hpp"
#include "base/simd.hpp"
#include "media/decoder.hpp"

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

/// A stretch of one channel, for the analysis to read.
class MonoReader final : public MediaReader {
public:
    MonoReader(std::span<const float> samples, SampleRate rate)
        : samples_(samples), info_{rate, 1, {std::ssize(samples)}} {}

    const MediaInfo& info() const override { return info_; }
    void read(FramePos from, std::span<float> into) override {
        for (std::int64_t at = from.index; float& sample : into) {
            sample = at >= 0 && at < info_.length.count ? samples_[at] : 0;
            ++at;
        }
    }
    void readWrapping(FramePos from, std::span<float> into) override { read(from, into); }
    std::uint32_t channelMask() const override { return frontCentre; }

private:
    static constexpr std::uint32_t frontCentre = 4;
    std::span<const float> samples_;
    MediaInfo info_;
};

} // namespace

LoadedAudio::LoadedAudio(MediaReader& reader, int jobs)
    : reader_(reader), mono_(reader.info().length.count) {
    const std::size_t channels = reader.info().channels;
    const auto block = static_cast<std::size_t>(4 * decodeBlock.count);
    std::vector<float> peaks(mono_.size() / block + 1);
    parallelFor(peaks.size(), jobs, [&](std::size_t index, int) {
        const auto part =
            std::span(mono_).subspan(index * block, std::min(block, mono_.size() - index * block));
        std::vector<float> samples(part.size() * channels);
        reader.read({static_cast<std::int64_t>(index * block)}, samples);
        float peak = 0;
        for (std::size_t at = 0; at < part.size(); ++at) {
            // In unlike shares, so that channels which are out of phase do not cancel.
            part[at] = 0.6F * samples[at * channels] + 0.4F * samples[at * channels + channels - 1];
            peak = std::max(peak, std::abs(part[at]));
        }
        peaks[index] = peak;
    });
    // Dither, and the smear of a codec ahead of the first note, lie further below the peak.
    const auto sounds = [floor = std::max(std::ranges::max(peaks) * 0.002F, 1e-4F)](float sample) {
        return std::abs(sample) > floor;
    };
    sounding_ = {{std::ranges::find_if(mono_, sounds) - mono_.begin()},
                 {mono_.rend() - std::find_if(mono_.rbegin(), mono_.rend(), sounds)}};
}

std::span<const float> LoadedAudio::mono(FrameRange range) const {
    range = intersection(range, {{}, end()});
    return range.empty() ? std::span<const float>{}
                         : std::span(mono_).subspan(range.begin.index, range.length().count);
}

std::vector<float> LoadedAudio::stereo(FrameRange range) const {
    const std::size_t frames = range.length().count;
    std::vector<float> samples(2 * frames);
    reader_.read(range.begin, std::span(samples).first(frames * reader_.info().channels));
    for (std::size_t at = samples.size(); reader_.info().channels == 1 && at-- > 0;) {
        samples[at] = samples[at / 2];
    }
    return samples;
}

AudioFeatures LoadedAudio::features(FrameRange range) const {
    MonoReader reader(mono(range), rate());
    return analyse(reader);
}

double meanSquareOf(std::span<const float> samples) {
    return dotProduct(samples.data(), samples.data(), samples.size()) /
           std::max(static_cast<double>(samples.size()), 1.0);
}

double correlationOf(std::span<const float> a, std::span<const float> b) {
    const auto product = [size = std::min(a.size(), b.size())](auto x, auto y) {
        return dotProduct(x.data(), y.data(), size);
    };
    return product(a, b) / (std::sqrt(product(a, a) * product(b, b)) + 1e-20);
}

} // namespace segue

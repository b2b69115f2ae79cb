#include "media/formats/formats.hpp"

#include <numbers>

namespace segue {
namespace {

class AmbisonicDecoder final : public Decoder {
public:
    AmbisonicDecoder(std::unique_ptr<Decoder> field, Ambisonics format)
        : Decoder(field->info()), field_(std::move(field)), format_(format) {
        info_.channels = 2;
    }

    bool isCompressed() const override { return field_->isCompressed(); }
    bool isLossy() const override { return field_->isLossy(); }

    void decode(FramePos from, std::span<float> stereo) override {
        // AmbiX starts W Y Z X. Furse-Malham starts W X Y Z, and stores W 3 dB down.
        const std::size_t leftward = format_ == Ambisonics::ambiX ? 1 : 2;
        const float pressureGain = format_ == Ambisonics::ambiX ? 1 : std::numbers::sqrt2_v<float>;
        const auto channels = static_cast<std::size_t>(field_->info().channels);
        std::vector<float> field(stereo.size() / 2 * channels);
        field_->decode(from, field);
        for (std::size_t frame = 0; frame < stereo.size() / 2; ++frame) {
            const float pressure = field[frame * channels] * pressureGain;
            const float side = field[frame * channels + leftward];
            stereo[2 * frame] = (pressure + side) / 2;
            stereo[2 * frame + 1] = (pressure - side) / 2;
        }
    }

private:
    std::unique_ptr<Decoder> field_;
    Ambisonics format_;
};

} // namespace

std::unique_ptr<Decoder> decodeToStereo(std::unique_ptr<Decoder> field, Ambisonics format) {
    const int channels = field->info().channels;
    if (channels < 3 || channels > mostMediaChannels) {
        return field;
    }
    return std::make_unique<AmbisonicDecoder>(std::move(field), format);
}

} // namespace segue

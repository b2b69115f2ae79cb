#include "mixer/effects/cells.hpp"
#include "mixer/effects/stock_effects.hpp"

namespace segue::mixing {
namespace {

/// A guess: one reading for each step, over both sides together.
Decibels meterReading(std::span<const float> stereo, bool isRms) {
    float total = 0;
    for (const auto [left, right] : isRms ? energiesOf(stereo.data()) : peaksOf(stereo.data())) {
        total = isRms ? total + left + right : std::max({total, left, right});
    }
    return toDecibels(isRms ? std::sqrt(total / static_cast<float>(stereo.size())) : total);
}

double downstreamDecibels(const Step& step) {
    const auto& busses = step.controls->timeline->busses;
    double total = 0;
    for (const Strip* strip = step.strip; strip != nullptr;
         strip = strip->bus == noIndex ? nullptr : &busses[strip->bus]) {
        total += step.value(strip->decibels) + step.value(strip->outputDecibels);
    }
    return total;
}

class Meter final : public Processor {
public:
    explicit Meter(const EffectUse& use)
        : parameter_(use.effect->meterOutput), isRms_(parameterOf(use, "MeterMode")),
          attack_(parameterOf(use, "AttackTime")), release_(parameterOf(use, "ReleaseTime")),
          hold_(parameterOf(use, "Hold")), max_(parameterOf(use, "Max")),
          holdsForever_(parameterOf(use, "InfiniteHold").constant != 0),
          hearsDownstream_(parameterOf(use, "ApplyDownstreamVolume").constant != 0),
          floor_(meterFloor(use)), level_(floor_) {}

    Timing timing(Foresight known) const override {
        const double range = std::clamp(boundsOf(max_, known).high - floor_, 0.0, 200.0);
        const Frames perTenDecibels = longestOf(attack_, known) + longestOf(release_, known);
        const Frames settling = perTenDecibels * (1 + nearestFrames(range / 10).count);
        return {.memory = holdsForever_ ? endlessMemory
                                        : (settling + longestOf(hold_, known) + controlPeriod) * 2};
    }

    void process(const Step& step) override {
        const double stepSeconds = toMilliseconds(controlPeriod, step.rate()).seconds();
        const auto mostChange = [&](const Control& secondsPerTenDecibels) {
            return 10 * stepSeconds / std::max(step.value(secondsPerTenDecibels), 1e-9);
        };
        const double heard = meterReading(step.audio.samples(), step.value(isRms_) != 0).value +
                             (hearsDownstream_ ? downstreamDecibels(step) : 0);
        const double reading = std::max(floor_, std::min(step.value(max_), heard));
        if (reading >= level_) {
            level_ = std::min(reading, level_ + mostChange(attack_));
            heldSteps_ = 0;
        } else if (static_cast<double>(++heldSteps_) * stepSeconds > step.value(hold_) &&
                   !holdsForever_) {
            level_ = std::max(reading, level_ - mostChange(release_));
        }
        // The next step glides towards it.
        step.meters->write(parameter_, step.audio.range.end + controlPeriod, level_);
    }

private:
    ShortId parameter_;
    Control isRms_;
    Control attack_;
    Control release_;
    Control hold_;
    Control max_;
    bool holdsForever_;
    bool hearsDownstream_;
    double floor_;
    double level_;
    std::int64_t heldSteps_ = 0;
};

} // namespace

double meterFloor(const EffectUse& use) {
    return std::min(0.0, std::max(silence.value, parameterOf(use, "Min").constant));
}

std::unique_ptr<Processor> makeMeter(const EffectUse& use) {
    return std::make_unique<Meter>(use);
}

} // namespace segue::mixing

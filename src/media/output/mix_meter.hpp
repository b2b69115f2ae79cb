#pragma once

#include "base/level.hpp"
#include "base/time.hpp"

#include <memory>
#include <span>

namespace segue {

/// By EBU R 128.
struct Loudness {
    /// In LUFS. Nothing for silence.
    std::optional<Decibels> integrated;
    Decibels truePeak = silence;
};

/// Measures a stereo mix, in memory that hardly grows with its length.
class MixMeter {
public:
    /// The true peak takes most of the time. Without it, the result has silence for it.
    enum class Peak { measured, skipped };

    explicit MixMeter(SampleRate rate, Peak peak = Peak::measured);
    ~MixMeter();
    MixMeter(const MixMeter&) = delete;
    MixMeter& operator=(const MixMeter&) = delete;

    /// In order.
    void add(std::span<const float> stereo);
    Loudness result() const;
    /// Of the last 400 ms, in LUFS.
    Decibels momentary() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace segue

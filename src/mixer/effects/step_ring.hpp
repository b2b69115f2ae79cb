#pragma once

#include "mixer/effects/processor.hpp"

namespace segue::mixing {

/// Remembers the last `length` frames of one channel. It is written a step at a time, and any step
/// of it can be read in place, because its first step is repeated after its last.
class StepRing {
public:
    explicit StepRing(Frames length = {})
        : length_(length),
          capacity_(static_cast<std::size_t>(gridPointAfter({length.count}).index) + stepFrames) {}

    Frames length() const { return length_; }

    /// Makes it silent. Needed before its first use.
    void clear() {
        // The buffer counts stereo frames.
        const StereoView all =
            buffer_.viewOf({{}, {static_cast<std::int64_t>(capacity_ + stepFrames) / 2}});
        all.clear();
        samples_ = all.data;
    }

    /// The step that starts `age` before the next one to be written.
    const float* past(Frames age) const {
        const auto back = static_cast<std::size_t>(age.count);
        return &samples_[next_ >= back ? next_ - back : next_ + capacity_ - back];
    }

    /// Room for the next step, which counts once advance() is called.
    float* next() { return &samples_[next_]; }

    void advance() {
        if (next_ == 0) {
            std::copy_n(samples_, stepFrames, &samples_[capacity_]);
        }
        next_ = next_ + stepFrames == capacity_ ? 0 : next_ + stepFrames;
    }

private:
    Frames length_;
    std::size_t capacity_;
    StereoBuffer buffer_;
    float* samples_ = nullptr;
    std::size_t next_ = 0;
};

} // namespace segue::mixing

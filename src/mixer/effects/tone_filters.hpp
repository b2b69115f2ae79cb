#pragma once

#include "mixer/effects/biquad.hpp"
#include "mixer/effects/processor.hpp"
#include "score/lowpass.hpp"

namespace segue::mixing {

/// The low-pass or the high-pass of a voice or a bus. At 0 it passes its input untouched, and
/// keeps nothing of it.
class ToneFilter {
public:
    explicit ToneFilter(FilterShape::Kind kind) : kind_(kind) {}

    /// Whether the control can ever be above 0.
    static bool mayFilter(const Control& amount) {
        return amount.constant > 0 || !amount.terms.empty();
    }
    static Frames memory(const Control& amount, FilterShape::Kind kind, SampleRate rate);

    void process(const Control& amount, const Step& step);

private:
    FilterShape::Kind kind_;
    double amount_ = 0;
    FilterShape shape_;
    Biquad biquad_;
};

} // namespace segue::mixing

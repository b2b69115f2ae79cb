#pragma once

#include "base/time.hpp"

#include <span>
#include <vector>

namespace segue {

/// Wwise's Remove DC Offset, which is a one-pole high-pass at 20 Hz. It starts at rest.
class DcFilter {
public:
    DcFilter(SampleRate rate, int channels);

    /// In place. Each call follows on from the last.
    void process(std::span<float> interleaved);

private:
    /// Returns how many samples it did, and leaves the last few to the plain loop.
    template <std::size_t Channels>
    std::size_t processInLanes(std::span<float> interleaved);
    void processPlainly(std::span<float> interleaved);

    float pole_;
    /// Of each channel's last frame.
    std::vector<float> inputs_;
    std::vector<float> outputs_;
};

} // namespace segue

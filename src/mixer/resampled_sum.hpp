#pragma once

#include "mixer/gain_path.hpp"
#include "mixer/source/voice_source.hpp"

#include <map>

namespace segue::mixing {

/// Sums voices whose frames fall at the same moments, such as the stems of a segment, and then
/// resamples their sum once. A voice takes part wherever it needs the polyphase filter and its gain
/// is steady. That is decided frame by frame, so the bits do not depend on the window.
class ResampledSum {
public:
    /// Takes what it can of a voice during `range`, and returns those stretches, by time.
    std::vector<FrameRange> take(const VoiceSource& source, const GainPath& path,
                                 const ControlReader& controls, FrameRange range);

    bool empty() const { return pools_.empty(); }
    /// The order in which it adds the voices, which are numbered as take() met them.
    std::vector<std::size_t> order() const;

    void addTo(StereoView sum) const;

private:
    /// What the voices of a pool have in common.
    struct Conversion {
        std::int64_t sourceFrames = 1;
        std::int64_t outputFrames = 1;
        /// The first meeting of the frames, from the output's frame 0 on.
        FramePos meeting;
        RateFilter filter = RateFilter::full;
        int channels = 2;

        auto operator<=>(const Conversion&) const = default;
    };
    struct Member {
        std::size_t number = 0;
        FrameRange range;
        MediaStream stream;
        /// Its stream's frame at the pool's meeting.
        Frames offset;
        StereoGain gain;
    };

    void add(const SourceRun& run, const SteadyStretch& stretch);
    static void resample(const Conversion& conversion, std::span<const Member* const> members,
                         StereoView sum);

    std::map<Conversion, std::vector<Member>> pools_;
    std::size_t voicesMet_ = 0;
};

} // namespace segue::mixing

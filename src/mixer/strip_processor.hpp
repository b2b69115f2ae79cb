#pragma once

#include "mixer/effects/effect_chain.hpp"
#include "mixer/effects/tone_filters.hpp"
#include "mixer/gain_path.hpp"

namespace segue::mixing {

/// The part of a voice or a bus that holds state: its effects and filters, and what they have put
/// out lately. Its gains come after it, in the GainPaths that read it.
class StripProcessor {
public:
    StripProcessor(std::span<const EffectUse> effects, Foresight known)
        : effects_(effects, known) {}

    /// Of the effects and the strip's filters.
    Timing timing(const Strip& strip, SampleRate rate) const;

    /// Where the input has got to, once there has been any.
    std::optional<FramePos> inputEnd() const { return inputEnd_; }

    /// Silent room for the input of the next whole steps. Output before `keepFrom` is dropped.
    StereoView openInput(FrameRange steps, FramePos keepFrom);
    /// `step.audio` is what openInput gave, filled in.
    void process(Step step);

    /// Adds what it has put out during `to.range`.
    void mixInto(const GainPath& path, const ControlReader& controls, StereoView to);

private:
    class Recent {
    public:
        /// `fresh` follows on from what is held.
        StereoView extend(FrameRange fresh, FramePos keepFrom);
        StereoView all() { return {range_, samples_.data()}; }

    private:
        FrameRange range_;
        std::vector<float> samples_;
    };

    EffectChain effects_;
    ToneFilter lowpass_{FilterShape::Kind::lowpass};
    ToneFilter highpass_{FilterShape::Kind::highpass};
    ToneFilter outputLowpass_{FilterShape::Kind::lowpass};
    ToneFilter outputHighpass_{FilterShape::Kind::highpass};
    std::optional<FramePos> inputEnd_;
    Recent output_;
    /// After the output filters, where sends must not get them.
    std::optional<Recent> dryOutput_;
};

} // namespace segue::mixing

#pragma once

#include "sequencer/mix/mix_state.hpp"

// Music is scheduled in its own time, which starts at 0 with each Play and runs at the playback
// speed. Every FramePos in this folder is in music time unless it says otherwise.
namespace segue {

inline constexpr FramePos always{-never.index};

/// When something may sound, and the fades at its edges.
struct Gate {
    FrameRange open{always, never};
    std::vector<Fade> fades;

    static Gate from(FramePos begin) { return {{begin, never}}; }
    static Gate until(FramePos end) { return {{always, end}}; }
    /// Where a closing gate first changes the sound.
    FramePos closesFrom() const;
};

/// Open where both are.
Gate operator&(Gate a, const Gate& b);

/// One Play's music time, and what actions have done to all of it.
class MusicTime {
public:
    explicit MusicTime(const Stage& stage) : pace(stage.now), stage_(stage) {}

    Pace pace;
    /// In output time.
    Fading fading;

    /// The first frame that is not past.
    FramePos now() const;
    bool isDue(FramePos at) const { return toOutput(at) <= stage_.now; }

    FramePos toOutput(FramePos at) const;
    FrameRange toOutput(FrameRange range) const {
        return {toOutput(range.begin), toOutput(range.end)};
    }
    /// For a rule's fades. A guess: nothing sounds before a fade-in starts or after a fade-out
    /// ends, and shapes are not played backwards. With the fade disabled, both are always open.
    Gate fadeIn(FramePos syncPoint, const MusicFade& fade) const;
    Gate fadeOut(FramePos syncPoint, const MusicFade& fade) const;
    /// With the actions' fades and cut. A fade keeps the speed at which it began, so that a later
    /// change of speed cannot alter the part of it that has been heard.
    Gate toOutput(const Gate& gate) const;

private:
    const Stage& stage_;
};

} // namespace segue

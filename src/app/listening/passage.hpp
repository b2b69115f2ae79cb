#pragma once

#include "app/planning/plan.hpp"
#include "findings/report.hpp"

#include <set>

namespace segue {

/// A marker, or a seam that has none.
struct Mark {
    FramePos at;
    /// "Entry: Explore-Theme".
    std::string label;
    std::string reason;
    /// Audio is joined here.
    bool isSeam = false;
    /// Where the two sides can be heard alone, what sideOf needs to tell them apart.
    std::optional<Seam> sides;
    /// The name of the playlist that comes round here, if one does.
    std::string loopOf;
};

/// A stretch of music to look at and listen to. It points into its Score.
struct Passage {
    std::string title;
    Timeline timeline;
    FrameRange range;
    std::optional<Fade> fadeOut;
    /// By time.
    std::vector<Mark> marks;
    /// In `marks`: the seam that it was made for, or noIndex.
    std::size_t focus = noIndex;
    std::vector<Diagnostic> diagnostics;
    /// For each voice, the track that it is shown and muted with: a music track, a scene's layer,
    /// the instrument that MIDI notes play, or else its own sound.
    std::vector<ShortId> tracks;
};

Passage passageOf(const Score& score, Plan plan);

/// With `margin` on each side. The Score may be an edited one, in which the seam has moved a bit.
Passage passageOf(const Score& score, MediaStore& media, const JudgedSeam& judged,
                  Milliseconds margin);

/// Which of Passage::tracks are heard.
struct TrackChoice {
    std::set<ShortId> muted;
    /// If there are any, no other is heard.
    std::set<ShortId> soloed;

    bool lets(ShortId track) const {
        return soloed.empty() ? !muted.contains(track) : soloed.contains(track);
    }
    bool operator==(const TrackChoice&) const = default;
};

/// A part of a Passage: one side of one of its marks, some of its tracks, or both.
struct Solo {
    std::size_t mark = 0;
    SeamSide side = SeamSide::both;
    TrackChoice tracks;
    bool operator==(const Solo&) const = default;
};

class Mixer;

/// Mixes a Passage as it is to be heard: with its fade-out, and perhaps only a part.
class PassageMixer {
public:
    /// The first two must outlive it. `jobs` is for stream(), and 0 is one for each core. Throws
    /// Error for a solo of a mark that has no sides.
    PassageMixer(const Passage& passage, MediaStore& media, const Solo& solo = {}, int jobs = 1);
    ~PassageMixer();
    PassageMixer(const PassageMixer&) = delete;
    PassageMixer& operator=(const PassageMixer&) = delete;

    const Solo& solo() const { return solo_; }
    void render(FramePos from, std::span<float> stereo);
    /// All of it, in order.
    void stream(const std::function<void(std::span<const float> stereo)>& sink);

private:
    void finish(FramePos from, std::span<float> stereo) const;

    const Passage& passage_;
    Solo solo_;
    std::unique_ptr<Mixer> mixer_;
};

} // namespace segue

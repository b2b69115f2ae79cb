#pragma once

#include "app/planning/plan.hpp"
#include "findings/report.hpp"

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
};

Passage passageOf(const Score& score, Plan plan);

/// With `margin` on each side. The Score may be an edited one, in which the seam has moved a bit.
Passage passageOf(const Score& score, MediaStore& media, const JudgedSeam& judged,
                  Milliseconds margin);

/// One side of one of a Passage's marks.
struct Solo {
    std::size_t mark = 0;
    SeamSide side = SeamSide::both;
    bool operator==(const Solo&) const = default;
};

class Mixer;

/// Mixes a Passage as it is to be heard: with its fade-out, and perhaps one side alone.
class PassageMixer {
public:
    /// The first two must outlive it. `jobs` is for stream(), and 0 is one for each core. Throws
    /// Error for a solo of a mark that has no sides.
    PassageMixer(const Passage& passage, MediaStore& media, Solo solo = {}, int jobs = 1);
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

#pragma once

#include "app/names/target.hpp"
#include "app/progress.hpp"
#include "app/script/script.hpp"
#include "app/script/timecode.hpp"
#include "app/source.hpp"
#include "timeline/inputs.hpp"
#include "timeline/timeline.hpp"

namespace segue {

struct PlanOptions {
    SampleRate rate;
    /// Plans an intro and one steady pass. With a length, a scene or a sound loops at that length.
    bool loop = false;
    Resampling resampling = Resampling::engine;
    /// With `loop`: only the pass, from an entry cue.
    bool noIntro = false;
    /// A game's log, whose rows are added to the script.
    std::filesystem::path log;
    /// The time in the log at which the plan starts.
    std::optional<Timecode> logOffset;
    /// For timecode.
    std::optional<double> framesPerSecond;
};

/// What plays when. A Mixer turns any window of its timeline into samples.
struct Plan {
    /// Why it is as long as it is.
    enum class Ending { asked, musicEnded, returned, capped, loops, loopFile };

    Target target;
    Script script;
    /// Final for a Mixer up to the end of `range`.
    Timeline timeline;
    /// The part that is heard. It begins at the script's `from`, or with a loop that has no intro.
    FrameRange range;
    Ending ending = Ending::asked;
    /// Over the whole mix, for the script's `fadeOut`. The Mixer does not apply it.
    std::optional<Fade> fadeOut;
    /// With PlanOptions::loop. It ends where `range` does.
    std::optional<FrameRange> loop;
    /// For so long, what follows the range fades out over its start. The Mixer does not apply it.
    Frames wrapCrossfade;
    /// As in PlanOptions.
    std::optional<double> framesPerSecond;

    /// What the game did to get this, by time: starting values, the start, then the rest.
    std::vector<Input> inputs;
    /// Values given to what the script left unset, so that the target sounds. A note among
    /// the diagnostics tells them too.
    std::vector<Change> assumed;
    /// Missing media that would have played, features that are not rendered, choices made.
    std::vector<Diagnostic> diagnostics;

    /// Those inside `range`.
    std::span<const Marker> markers() const;
    /// Whether any of `span` lies inside `range`.
    bool hears(FrameRange span) const { return !intersection(span, range).empty(); }
};

/// Decodes no audio. Throws Error for a name that the source lacks, and past a limit.
Plan makePlan(const Source& source, const Target& target, const Script& script,
              const PlanOptions& options = {}, const Progress& progress = {});

} // namespace segue

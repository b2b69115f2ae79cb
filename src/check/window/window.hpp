#pragma once

#include "check/audio/excerpt.hpp"
#include "check/search/search.hpp"
#include "findings/fault.hpp"
#include "media/media_store.hpp"

namespace segue {

/// All that a seam's verdict depends on: the part of its timeline that the judges can reach.
struct SeamWindow {
    struct Part {
        SeamSide side = SeamSide::both;
        /// It is one of the voices that meet here, and not an earlier or a later one.
        bool meets = false;
        /// Whether it starts, and stops, where its clip or sound does. If not, the seam cut it.
        bool ownStart = true;
        bool ownStop = true;
    };

    Seam::Kind kind = Seam::Kind::playlistStep;
    FramePos at;
    /// Where there is anything to hear.
    FrameRange range;
    /// Stops halfway to the next seam like it, where the same fault would pass for a habit.
    FrameRange context;
    /// Something plays on each side, and the one is meant to follow the other without a break.
    bool continuous = false;
    /// Not so for the edge of a pre-entry or a post-exit, whose overlap belongs to their join.
    bool ownsOverlap = true;
    /// With only the voices that sound in `range`, and no plays, joins or markers.
    Timeline timeline;
    /// One for each of those voices.
    std::vector<Part> parts;

    Frames frames(double milliseconds) const {
        return toFrames(Milliseconds{milliseconds}, timeline.rate);
    }
};

/// The timeline of a seam's recipe, final for a Mixer until `after` past the seam.
Timeline playPastSeam(const Score& score, MediaCatalog& media, const Seam& seam,
                      Milliseconds after);

/// How far a recipe is played for that.
FramePos endPastSeam(const Score& score, const Seam& seam, Milliseconds after);

/// `timeline` is the seam's, played judgedReach past it.
SeamWindow windowOf(const Score& score, MediaCatalog& media, const Seam& seam,
                    const Timeline& timeline);

/// The names of the media that should sound at the seam but cannot play.
std::vector<std::string> unplayableIn(const SeamWindow& window, MediaCatalog& media);
/// Those; or else the names of all its media, if they hold nothing but silence.
std::vector<std::string> missingIn(const SeamWindow& window, MediaStore& media);
bool isSilentFile(const MediaSource& source, MediaStore& media);

/// The frame of its media, with the loop unrolled, that a voice plays at `at`.
double streamFrameAt(const Voice& voice, FramePos at, SampleRate sourceRate, SampleRate rate);

enum class BusEffects { onlyGains, noReverbs, all };

/// `voices` through the window's busses. The window and the store must outlive it.
Excerpt listenTo(std::vector<Voice> voices, const SeamWindow& window, MediaStore& media,
                 BusEffects effects);

} // namespace segue

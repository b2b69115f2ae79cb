#pragma once

#include "score/score.hpp"

#include <span>

namespace segue {

/// One change to one value. The same Edit is tried on a copy of a Score, shown to the user, and
/// says where in the user's files the value stands.
struct Edit {
    enum class Part {
        node,
        entryCue,
        exitCue,
        clip,
        media,
        rule,
        fadeOut,
        fadeIn,
        bridge,
        bridgeFadeOut,
        bridgeFadeIn
    };
    struct Object {
        /// For media, the sound that plays them.
        ShortId node = 0;
        Part part = Part::node;
        /// Among the node's rules, its sub-track's clips or the Score's media.
        std::size_t index = 0;
        std::size_t subTrack = 0;
    };
    enum class Field {
        volume,
        time,
        trimEnd,
        fadeInTime,
        fadeInCurve,
        fadeOutTime,
        fadeOutCurve,
        loopStart,
        loopEnd,
        loopCrossfade,
        playPostExit,
        fadeTime,
        fadeOffset,
        fadeCurve,
        removeDcOffset
    };
    /// The first is for a loop point that is not set.
    using Value = std::variant<std::monostate, bool, Decibels, Milliseconds, FramePos, CurveShape>;

    Object object;
    Field field = Field::volume;
    Value before;
    Value after;
    /// Of the node, which names the file.
    Identity owner;
    Origin origin;
};

/// Fills in the rest from `score`, which has the object and whose part has the field.
Edit makeEdit(const Score& score, Edit::Object object, Edit::Field field, Edit::Value after);

void applyEdits(Score& score, std::span<const Edit> edits);
void undoEdits(Score& score, std::span<const Edit> edits);

} // namespace segue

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

        bool operator==(const Object&) const = default;
    };
    enum class Field {
        volume,
        time,
        playAt,
        trimBegin,
        trimEnd,
        fadeInTime,
        fadeInCurve,
        fadeOutTime,
        fadeOutCurve,
        loopStart,
        loopEnd,
        loopCrossfade,
        playPostExit,
        playPreEntry,
        fadeTime,
        fadeOffset,
        fadeCurve,
        removeDcOffset,
        tempo,
        overrideClock,
        /// Of a rule among its container's.
        position
    };

    struct Tempo {
        double perMinute = 120;
        bool operator==(const Tempo&) const = default;
    };

    struct RulePosition {
        std::size_t index = 0;
        /// Of the rule that is there now, and that the moved one is to go ahead of.
        Origin origin;
        bool operator==(const RulePosition&) const = default;
    };
    /// The first is for a loop point or a trim that is not set.
    using Value = std::variant<std::monostate, bool, Decibels, Milliseconds, FramePos, CurveShape,
                               Tempo, RulePosition>;

    Object object;
    Field field = Field::volume;
    Value before;
    Value after;
    /// Of the node, which names the file.
    Identity owner;
    Origin origin;
    /// For a rule and its fades, of which one that was never turned on has no origin.
    Origin ruleOrigin;
    /// Of a value that is in frames.
    SampleRate rate;
};

/// Fills in the rest from `score`, which has the object and whose part has the field.
Edit makeEdit(const Score& score, Edit::Object object, Edit::Field field, Edit::Value after);

/// Adds those of `more` that change something. One that changes a value again takes the earlier
/// one's place. Moves of rules stay last, since the others know a rule by its position.
void addEdits(std::vector<Edit>& edits, std::span<const Edit> more);

void applyEdits(Score& score, std::span<const Edit> edits);
void undoEdits(Score& score, std::span<const Edit> edits);

} // namespace segue

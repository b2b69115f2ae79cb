#pragma once

#include "timeline/timeline.hpp"

namespace segue::mixing {

/// The game parameters that Meters write, at the points of the control grid.
class MeterBoard {
public:
    /// From `since` on, the parameter is the Meter's, and rests at `floor`.
    void connect(ShortId parameter, FramePos since, double floor);
    /// Whether the parameter is a Meter's by `point`.
    bool drives(ShortId parameter, FramePos point) const;

    /// Where several Meters write one parameter, the highest counts.
    void write(ShortId parameter, FramePos point, double value);
    /// Nothing where no Meter has the parameter yet. A point not yet written reads as the latest.
    std::optional<double> read(ShortId parameter, FramePos point) const;
    void forgetReadings();

private:
    struct Channel {
        FramePos since = never;
        double floor = 0;
        std::map<FramePos, double> readings;
    };

    std::map<ShortId, Channel> channels_;
};

/// Evaluates the Controls on the way of one voice, or of a bus.
struct ControlReader {
    const Timeline* timeline = nullptr;
    /// Null where no Meter is heard.
    const MeterBoard* meters = nullptr;
    /// Null for a bus.
    const Voice* voice = nullptr;

    /// Always finite. A voice reads any time before its start as its start, so that a value set
    /// together with it does not glide in.
    double at(const Control& control, FramePos point) const;
    /// Whether at() is the same for all frames from `range.begin` to `range.end`, both included.
    bool isSteady(const Control& control, FrameRange range) const;
};

inline bool mayBeOn(const Control& control) {
    return control.constant != 0 || !control.terms.empty();
}

/// A Timeline, as far as the moves that start before `horizon`.
struct Foresight {
    const Timeline* timeline = nullptr;
    FramePos horizon = never;

    SampleRate rate() const { return timeline->rate; }
};

/// Bounds on all that a Control can be, from its curves and from the moves in sight.
struct Bounds {
    double low = 0;
    double high = 0;
};
Bounds boundsOf(const Control& control, Foresight known);
/// Whether a later horizon can widen them.
bool boundsMayWiden(const Control& control);

} // namespace segue::mixing

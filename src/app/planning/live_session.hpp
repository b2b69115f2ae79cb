#pragma once

#include "app/planning/plan.hpp"

namespace segue {

/// Plays block by block while the game, or the user, changes things. Rendering its target with
/// script() gives the same samples. One thread at a time may use it, and not an audio callback:
/// pulling allocates and reads files.
class LiveSession {
public:
    /// With no target it is silent until an event is posted. It starts at the script's `from`, and
    /// leaves the script's length to the caller. Throws Error as makePlan does.
    LiveSession(const Source& source, std::optional<Target> target, Script script, SampleRate rate,
                Resampling resampling = Resampling::engine);
    ~LiveSession();
    LiveSession(const LiveSession&) = delete;
    LiveSession& operator=(const LiveSession&) = delete;

    /// Returns the frame on which it takes effect: the first that nothing pulled so far depends on.
    /// Before the first pull that is the start. An unknown name throws Error and changes nothing.
    FramePos post(const Change& change, Milliseconds ramp = {});

    /// Fills `stereo` with the next interleaved frames, unclipped. Throws Error past a limit.
    void pull(std::span<float> stereo);
    /// Of the next frame to be pulled.
    FramePos position() const;
    /// Whether all that sounds, or is scheduled to, has been pulled. A post can start it again.
    bool ended() const;

    /// Those in the frames pulled since the last call.
    std::vector<Marker> takeMarkers();
    /// All so far, in the order of their arrival.
    std::vector<Diagnostic> diagnostics() const;
    /// As Plan::assumed.
    const std::vector<Change>& assumed() const;
    /// The script that it began with, plus what was posted, as long as what was pulled.
    Script script() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace segue

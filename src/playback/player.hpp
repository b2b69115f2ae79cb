#pragma once

#include "app/planning/live_session.hpp"
#include "playback/sample_ring.hpp"
#include "playback/sound_card.hpp"

#include <deque>
#include <mutex>
#include <thread>

namespace segue {

struct PlayerOptions {
    SampleRate rate;
    /// Empty is the system's default.
    std::string device;
    /// How much is mixed ahead of what is heard, and so how long a change takes to be heard.
    Milliseconds latency{120};
    /// Without one, it plays until stop().
    std::optional<Milliseconds> length;
};

/// Plays a LiveSession on the sound card. A thread of its own mixes into a ring, and the audio
/// callback only copies out of that. One thread at a time may use it.
class Player {
public:
    /// Throws Error where there is no sound system. Until stop() returns, `session` is the
    /// Player's.
    Player(LiveSession& session, PlayerOptions options);
    ~Player();
    Player(const Player&) = delete;
    Player& operator=(const Player&) = delete;

    /// What was posted before this applies from the first frame. Throws Error.
    void start();
    /// Mixes no more, and returns once all that was mixed has been heard.
    void stop();

    /// As LiveSession::post.
    FramePos post(const Change& change, Milliseconds ramp);

    struct Status {
        FramePos heard;
        /// Those heard since the last call.
        std::vector<Marker> markers;
        /// Those that came up since the last call.
        std::vector<Diagnostic> diagnostics;
        /// Nothing more will sound unless something is posted.
        bool silent = false;
        /// All of the length has been mixed.
        bool done = false;
    };
    /// Throws the Error that stopped the mixing, if one did.
    Status poll();

    /// How often the sound card asked for samples that were not ready.
    std::int64_t underruns() const { return underruns_; }

private:
    bool mixAhead();
    void keepMixing();
    void deliver(std::span<float> stereo);

    /// Guards the session and `failure_`. The callback never takes it.
    std::mutex mutex_;
    LiveSession& session_;
    std::exception_ptr failure_;

    PlayerOptions options_;
    FramePos start_;
    FramePos end_;
    SampleRing ring_;
    std::atomic<bool> mixing_ = false;
    std::atomic<std::int64_t> underruns_ = 0;
    std::deque<Marker> unheard_;
    std::size_t diagnosticsSeen_ = 0;
    bool hasDeadline_ = true;

    std::jthread mixer_;
    /// Last, so that the callback stops before the rest goes away.
    SoundCard card_;
};

} // namespace segue

#pragma once

#include "sequencer/music/music_playback.hpp"

namespace segue {

/// Carries out events and their actions.
class Performer {
public:
    explicit Performer(Stage& stage);

    /// An input from the game.
    void perform(const Action& action) { perform(action, {&game_}); }

    bool hasVoices() const { return !mix_.voices.empty(); }

private:
    /// Where an action comes from.
    struct Origin {
        const Identity* event = nullptr;
        /// How many events posted each other, with no time between, to get here.
        int depth = 0;
        /// Set for an event with an instance limit.
        std::shared_ptr<const void> post;
    };
    struct Posts {
        FramePos coolsAt;
        std::vector<std::weak_ptr<const void>> playing;
    };

    /// After its delay.
    void perform(const Action& action, Origin origin);
    void postEvent(ShortId id, const Origin& poster);
    bool admit(const Event& event, Origin& origin);
    void run(const Action& action, const Origin& origin);
    void play(const Action& action, const Origin& origin);
    void command(const Action& action);
    void followGroup(GroupRef group);
    void countAction(const Identity& origin);

    Stage& stage_;
    MixState mix_;
    SoundPlayer sounds_{mix_};
    MusicContext context_;
    std::list<MusicPlayback> music_;

    const Identity game_{.name = "the script"};
    std::map<ShortId, Posts> postsByEvent_;
    /// Some may have run already.
    std::map<Agenda::Key, const Node*> delayedPlays_;
    FramePos countedFrame_;
    std::size_t actionsOnFrame_ = 0;
};

} // namespace segue

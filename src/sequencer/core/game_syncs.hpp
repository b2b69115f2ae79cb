#pragma once

#include "sequencer/core/signal_board.hpp"

namespace segue {

/// The present values of switches, states and game parameters.
class GameSyncs {
public:
    using Listener = std::function<void(GroupRef)>;

    /// `onChange` is called after each change of a group's value.
    GameSyncs(Stage& stage, SignalBoard& signals, Listener onChange)
        : stage_(stage), signals_(signals), onChange_(std::move(onChange)) {}

    /// 0 for a switch group that nobody has set.
    ShortId value(GroupRef group);
    /// It holds until it is set again, or until the parameter that drives it moves after frame 0.
    void set(GroupRef group, ShortId value);
    /// How many changes of any group there have been.
    std::size_t changes() const { return changes_; }
    /// Whether the group changed on this very frame, after that many changes.
    bool hasJustChanged(GroupRef group, std::size_t after);

    SignalIndex parameter(ShortId id);
    void setParameter(const Action& action);

private:
    struct GroupState {
        ShortId value = 0;
        bool overridden = false;
        /// Its frame, and its number among all changes.
        std::pair<FramePos, std::size_t> lastChange;
        std::optional<SignalBoard::Watch> driver;
    };

    GroupState& stateOf(GroupRef group);
    void change(GroupRef group, ShortId value);

    Stage& stage_;
    SignalBoard& signals_;
    Listener onChange_;
    std::map<GroupRef, GroupState> groups_;
    std::map<ShortId, SignalIndex> parameters_;
    std::size_t changes_ = 0;
};

} // namespace segue

#include "sequencer/sounds/playing.hpp"

#include <set>
#include <utility>

namespace segue {
namespace {

using ItemTransition = RandomSequence::Transition;

/// With no transition, the next item waits for the next of Wwise's buffers.
Frames gapUntilNextBuffer(const Stage& stage) {
    const Frames buffer = std::max(stage.grid.buffer(), stage.frames(newerEngineBuffer));
    return {buffer.count - stage.now.index % buffer.count};
}

constexpr Milliseconds shortestCrossfade{100};
constexpr Milliseconds shortestTriggerInterval{1};
constexpr int mostEmptyItemsInARow = 64;

/// Starts some children, and ends when they have: a blend, or one step of another container.
class GroupPlaying : public Playing, public Playing::Parent {
public:
    GroupPlaying(SoundWorld& world, const Node& node, Playing::Parent& parent, Cueing cueing)
        : Playing(world, node, parent, std::move(cueing)) {}

    void childEnded(Playing& child, Handover handover) override {
        forget(child);
        if (children_.empty()) {
            end(handover);
        }
    }

    // A crossfade reaches through a step container to its sound, and through nothing else.
    std::optional<Frames> crossfadeWanted() override {
        return node_.as<RandomSequence>() ? parent_.crossfadeWanted() : std::nullopt;
    }
    std::optional<CurveShape> handOver(Frames overlap, std::size_t voice) override {
        return parent_.handOver(overlap, voice);
    }
    Handover soundStarting(std::size_t voice) override { return parent_.soundStarting(voice); }

protected:
    void begin() override {
        if (const auto* container = node_.as<RandomSequence>();
            container != nullptr && !container->playlist.empty()) {
            startChild(world_.nextItem(node_, world_.cursorOf(node_)), cueing_);
        } else if (node_.as<Blend>() || node_.as<SoundSwitch>()) {
            for (const ShortId child : node_.as<Blend>() ? node_.children : switchedChildren()) {
                startChild(child, cueing_);
            }
        }
        if (children_.empty()) {
            end();
        }
    }

    /// Null if it does not play. Only a real child may, which rules out cycles.
    Playing* startChild(ShortId id, Cueing cueing) {
        const Node* child = stage_.score.node(id);
        if (child == nullptr) {
            stage_.reportMissing(node_.identity, id);
        }
        auto playing = child != nullptr && child->parent == node_.identity.id
                           ? start(world_, *child, *this, std::move(cueing))
                           : nullptr;
        return playing ? children_.emplace_back(std::move(playing)).get() : nullptr;
    }

    void forget(const Playing& child) {
        std::erase_if(children_, [&](const auto& owned) { return owned.get() == &child; });
    }

    std::vector<ShortId> switchedChildren() const {
        const SoundSwitch& container = *node_.as<SoundSwitch>();
        for (const ShortId value :
             {world_.mix.syncs.value(container.group), container.defaultValue}) {
            const auto children = container.childrenByValue.find(value);
            // A value that is known and has nothing assigned is silent on purpose.
            if (children != container.childrenByValue.end()) {
                return children->second;
            }
        }
        return {};
    }
};

/// A continuous switch container: it follows its group until it is stopped.
class SwitchPlaying final : public GroupPlaying {
public:
    using GroupPlaying::GroupPlaying;

    void childEnded(Playing& child, Handover /*handover*/) override {
        leaving_.erase(&child);
        forget(child);
        endIfStopped();
    }

    void obey(const Command& command) override {
        Playing::obey(command);
        stopped_ = stopped_ || command.action.type == Action::Type::stop ||
                   command.action.type == Action::Type::breakLoop;
        endIfStopped();
    }

    void noteOff() override {
        Playing::noteOff();
        stopped_ = true;
        endIfStopped();
    }

    void followGroup(GroupRef group) override {
        Playing::followGroup(group);
        if (!hasBegun() || stopped_ || group != node_.as<SoundSwitch>()->group) {
            return;
        }
        auto wanted = switchedChildren();
        for (const auto& child : children_) {
            const ShortId id = child->node().identity.id;
            const bool stays = !leaving_.contains(child.get()) && behaviorOf(id).continueAcross &&
                               std::erase(wanted, id) > 0;
            if (!stays && leaving_.insert(child.get()).second) {
                const Action stop{.type = Action::Type::stop};
                child->obey({stop, stage_.grid.fadeLength(behaviorOf(id).fadeOut)});
            }
        }
        for (const ShortId id : wanted) {
            if (!behaviorOf(id).firstOnly) {
                fadeChildIn(id);
            }
        }
    }

private:
    /// A change between the Play and the first sound, as by the same event, counts as a change.
    void begin() override {
        for (const ShortId child : switchedChildren()) {
            if (world_.mix.syncs.hasJustChanged(node_.as<SoundSwitch>()->group,
                                                cueing_.changesBefore)) {
                fadeChildIn(child);
            } else {
                startChild(child, cueing_);
            }
        }
        endIfStopped();
    }

    void fadeChildIn(ShortId child) {
        Cueing cueing = cueing_;
        cueing.fading.add(Fading::in(stage_.now, stage_.grid.fadeLength(behaviorOf(child).fadeIn),
                                     CurveShape::linear));
        startChild(child, std::move(cueing));
    }

    SoundSwitch::Behavior behaviorOf(ShortId child) const {
        const auto& behaviors = node_.as<SoundSwitch>()->behaviorByChild;
        return behaviors.contains(child) ? behaviors.at(child) : SoundSwitch::Behavior{};
    }

    void endIfStopped() {
        if (stopped_ && hasBegun() && children_.empty()) {
            end();
        }
    }

    std::set<const Playing*> leaving_;
    bool stopped_ = false;
};

/// A continuous random or sequence container.
class ContinuousPlaying final : public GroupPlaying {
public:
    ContinuousPlaying(SoundWorld& world, const Node& node, Playing::Parent& parent, Cueing cueing)
        : GroupPlaying(world, node, parent, std::move(cueing)),
          container_(*node.as<RandomSequence>()), cursor_(container_) {}

    void childEnded(Playing& child, Handover handover) override {
        const bool wasCurrent = &child == current_;
        forget(child);
        if (wasCurrent) {
            current_ = nullptr;
            last_ = handover;
            if (container_.transition != ItemTransition::triggerRate) {
                continueAfterItem();
            }
        }
        endIfIdle();
    }

    std::optional<Frames> crossfadeWanted() override {
        if (!hasNextItem()) {
            return parent_.crossfadeWanted();
        }
        return isCrossfade()
                   ? std::optional(stage_.frames(std::max(transitionTime(), shortestCrossfade)))
                   : std::nullopt;
    }

    std::optional<CurveShape> handOver(Frames overlap, std::size_t voice) override {
        if (!hasNextItem()) {
            return broken_ ? std::nullopt : parent_.handOver(overlap, voice);
        }
        if (stopsAfterEmptyItems(Frames{})) {
            return std::nullopt;
        }
        const bool constantPower = container_.transition == ItemTransition::crossfadePower;
        last_ = {voice};
        playNextItem(
            Fading::in(stage_.now, overlap, constantPower ? CurveShape::sine : CurveShape::linear));
        return constantPower ? CurveShape::reciprocalSine : CurveShape::linear;
    }

    Handover soundStarting(std::size_t voice) override {
        const Handover previous = std::exchange(last_, {});
        if (previous.voice == noIndex) {
            return parent_.soundStarting(voice);
        }
        // A note has no joins of its own, as it has no markers.
        if (joinsItems(container_) && !cueing_.note) {
            stage_.addJoin({.kind = Join::Kind::soundStep,
                            .from = previous.voice,
                            .to = voice,
                            .container = node_.identity.id,
                            .requested = stage_.now});
        }
        const bool abuts = stage_.timeline.voices[previous.voice].span.end == stage_.now;
        return container_.transition == ItemTransition::sampleAccurate && abuts ? previous
                                                                                : Handover{};
    }

    void obey(const Command& command) override {
        Playing::obey(command);
        // A Stop's fade goes on over later items, unless they overlap by themselves.
        const bool overlaps = isCrossfade() || container_.transition == ItemTransition::triggerRate;
        const bool stops = command.action.type == Action::Type::stop &&
                           (overlaps || children_.empty() || cueing_.fading.cut <= stage_.now);
        if (stops || command.action.type == Action::Type::breakLoop) {
            halt();
        }
    }

    void noteOff() override {
        Playing::noteOff();
        if (passesLeft_ < 0) {
            halt();
        }
    }

private:
    void begin() override {
        const bool tooFast =
            !(container_.transitionTime.value + container_.transitionTime.maxOffset >=
              shortestTriggerInterval);
        if (container_.transition == ItemTransition::triggerRate && tooFast &&
            !node_.settings.contains(Property::transitionTime)) {
            refuseAtLimit("its trigger rate is under 1 ms", node_.identity, "give it a longer one");
        }
        const int passes = stage_.draw(container_.loopCount, node_.identity.id, Draw::loopCount);
        passesLeft_ = passes > 0 ? passes - 1 : -1;
        cursor_ = world_.cursorOf(node_).forNextPlay();
        if (!container_.playlist.empty() && !broken_) {
            playNextItem({});
        }
        endIfIdle();
    }

    bool isCrossfade() const {
        return container_.transition == ItemTransition::crossfadeAmplitude ||
               container_.transition == ItemTransition::crossfadePower;
    }

    Milliseconds transitionTime() {
        const auto drawn =
            stage_.draw(container_.transitionTime, node_.identity.id, Draw::transitionTime);
        const auto driven = world_.mix.controls.read(node_, Property::transitionTime);
        return driven ? drawn - container_.transitionTime.value + fromSeconds(*driven) : drawn;
    }

    bool hasNextItem() const {
        return !broken_ && stage_.now < cueing_.fading.cut &&
               (passesLeft_ != 0 || !cursor_.passIsComplete());
    }

    void playNextItem(const Fading& fadeIn) {
        if (cursor_.passIsComplete()) {
            cursor_.beginPass();
            passesLeft_ -= passesLeft_ > 0 ? 1 : 0;
            stage_.noteReturn();
        }
        const ShortId item = world_.nextItem(node_, cursor_);
        world_.cursorOf(node_) = cursor_;
        Cueing cueing = cueing_;
        cueing.fading.add(fadeIn);
        itemStart_ = stage_.now;
        current_ = startChild(item, std::move(cueing));
        if (container_.transition == ItemTransition::triggerRate) {
            const Frames delay = current_ != nullptr ? current_->delay() : Frames{};
            playNextAfter(
                std::max(stage_.frames(std::max(transitionTime(), shortestTriggerInterval)),
                         Frames{1}) +
                delay);
        } else if (current_ == nullptr) {
            continueAfterItem();
        }
    }

    void continueAfterItem() {
        Frames gap;
        if (container_.transition == ItemTransition::delay) {
            gap = std::max(stage_.frames(transitionTime()), Frames{});
        }
        if (!hasNextItem() || stopsAfterEmptyItems(gap)) {
            return;
        }
        if (container_.transition == ItemTransition::none) {
            gap = gapUntilNextBuffer(stage_);
        }
        playNextAfter(gap);
    }

    /// Counts the item that is over, since a loop in which no time passes has to end somewhere.
    bool stopsAfterEmptyItems(Frames gap) {
        emptyInARow_ = itemStart_ == stage_.now && gap == Frames{} ? emptyInARow_ + 1 : 0;
        if (emptyInARow_ < mostEmptyItemsInARow) {
            return false;
        }
        stage_.diagnostics.add({.severity = Severity::warning,
                                .kind = DiagnosticKind::emptyLoop,
                                .message = "it loops over items of no length, which stops it",
                                .file = node_.identity.file,
                                .object = node_.identity.label(),
                                .cure = "give its sounds audio, or take them off its playlist"});
        broken_ = true;
        return true;
    }

    void playNextAfter(Frames gap) {
        if (hasNextItem()) {
            wait(gap, [this] {
                if (hasNextItem()) {
                    playNextItem({});
                }
                endIfIdle();
            });
        }
    }

    void halt() {
        broken_ = true;
        if (hasBegun()) {
            stopWaiting();
            endIfIdle();
        }
    }

    void endIfIdle() {
        if (children_.empty() && !isWaiting()) {
            end(last_);
        }
    }

    const RandomSequence& container_;
    /// Each Play of a continuous container has its own.
    ContainerCursor cursor_;
    /// After this one; negative is endless.
    int passesLeft_ = 0;
    const Playing* current_ = nullptr;
    FramePos itemStart_;
    Handover last_;
    int emptyInARow_ = 0;
    bool broken_ = false;
};

} // namespace

std::unique_ptr<Playing> makeContainerPlaying(SoundWorld& world, const Node& node,
                                              Playing::Parent& parent, Cueing cueing) {
    if (node.as<RandomSequence>() && node.as<RandomSequence>()->continuous) {
        return std::make_unique<ContinuousPlaying>(world, node, parent, std::move(cueing));
    }
    if (node.as<SoundSwitch>() && node.as<SoundSwitch>()->continuous) {
        return std::make_unique<SwitchPlaying>(world, node, parent, std::move(cueing));
    }
    return std::make_unique<GroupPlaying>(world, node, parent, std::move(cueing));
}

} // namespace segue

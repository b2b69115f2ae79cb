#include "writers/unit_changes.hpp"

#include <algorithm>
#include <array>

namespace segue {
namespace {

using Field = Edit::Field;
using Part = Edit::Part;

class ChangeList {
public:
    ChangeList(const Score& score, std::span<const Edit> edits) : score_(score), edits_(edits) {}

    std::vector<UnitChange> changes() {
        for (const Edit& edit : edits_) {
            edit_ = &edit;
            switch (edit.object.part) {
            case Part::node:
                addOfNode();
                break;
            case Part::entryCue:
            case Part::exitCue:
                set("TimeMs", time().count);
                break;
            case Part::clip:
                addOfClip();
                break;
            case Part::media:
                addOfSource();
                break;
            case Part::rule:
            case Part::bridge:
                addOfRule();
                break;
            default:
                addOfFade();
            }
        }
        return std::move(list_);
    }

private:
    Milliseconds time() const { return std::get<Milliseconds>(edit_->after); }

    UnitChange& set(std::string property, std::variant<bool, int, double> value) {
        return list_.emplace_back(UnitChange{.file = edit_->owner.file,
                                             .object = edit_->origin,
                                             .property = std::move(property),
                                             .value = value});
    }

    /// Of the same object, once all the edits are made.
    Edit::Value finalValue(Field field) const {
        const auto edited = std::ranges::find_if(edits_, [&](const Edit& edit) {
            return edit.object == edit_->object && edit.field == field;
        });
        return edited != edits_.end() ? edited->after
                                      : makeEdit(score_, edit_->object, field, {}).before;
    }

    void addOfNode() {
        if (edit_->field == Field::volume) {
            set("Volume", std::get<Decibels>(edit_->after).value);
        } else if (edit_->field == Field::tempo) {
            set("Tempo", std::get<Edit::Tempo>(edit_->after).perMinute);
        } else {
            set("OverrideClockSettings", std::get<bool>(edit_->after));
        }
    }

    void addOfClip() {
        const Field field = edit_->field;
        const std::string fade =
            field == Field::fadeInTime || field == Field::fadeInCurve ? "FadeIn" : "FadeOut";
        if (field == Field::fadeInTime || field == Field::fadeOutTime) {
            set(fade + "Duration", time().count);
            // Even a default is written out, since each project has defaults of its own.
            set(fade + "Mode", 1);
        } else if (field == Field::fadeInCurve || field == Field::fadeOutCurve) {
            // A clip's list of shapes has Constant in the middle.
            const auto shape = std::get<CurveShape>(edit_->after);
            set(fade + "Shape", shape == CurveShape::constant
                                    ? 5
                                    : static_cast<int>(shape) + (shape >= CurveShape::s ? 1 : 0));
        } else {
            set(field == Field::playAt    ? "PlayAt"
                : field == Field::trimEnd ? "EndTrimOffset"
                                          : "BeginTrimOffset",
                time().count);
        }
    }

    void addOfSource() {
        const Field field = edit_->field;
        if (field == Field::loopStart || field == Field::loopEnd) {
            set(field == Field::loopStart ? "LoopBegin" : "LoopEnd",
                toMilliseconds(std::get<FramePos>(edit_->after), edit_->rate).seconds());
            set("OverrideWavLoop", true);
        } else if (field == Field::loopCrossfade) {
            set("CrossfadeDuration", time().count);
        } else if (field == Field::trimBegin || field == Field::trimEnd) {
            set(field == Field::trimBegin ? "TrimBegin" : "TrimEnd", time().seconds());
        } else {
            set(field == Field::fadeInTime ? "FadeInDuration" : "FadeOutDuration",
                time().seconds());
        }
    }

    void addOfRule() {
        if (edit_->field == Field::position) {
            list_.push_back({UnitChange::Kind::moveRule, edit_->owner.file, edit_->origin,
                             std::get<Edit::RulePosition>(edit_->after).origin});
            return;
        }
        const bool isPostExit = edit_->field == Field::playPostExit;
        const std::string side = edit_->object.part == Part::bridge ? "Transition"
                                 : isPostExit                       ? "Source"
                                                                    : "Destination";
        set("Play" + side + (isPostExit ? "PostExit" : "PreEntry"), std::get<bool>(edit_->after));
    }

    /// A fade that is turned off keeps its values, which the Score does not show. So all are set.
    void addOfFade() {
        const Part part = edit_->object.part;
        const std::string place = part == Part::fadeOut         ? "SourceFadeOut"
                                  : part == Part::fadeIn        ? "DestinationFadeIn"
                                  : part == Part::bridgeFadeOut ? "TransitionFadeOut"
                                                                : "TransitionFadeIn";
        if (&*std::ranges::find(edits_, edit_->object, &Edit::object) != edit_) {
            return;
        }
        set("Enable" + place, true).object = edit_->ruleOrigin;
        const auto first = std::ssize(list_);
        const auto shape = std::get<CurveShape>(finalValue(Field::fadeCurve));
        const Milliseconds offset = std::get<Milliseconds>(finalValue(Field::fadeOffset));
        set("FadeCurve", static_cast<int>(shape));
        set("FadeOffset", offset.seconds());
        set("FadeTime", std::get<Milliseconds>(finalValue(Field::fadeTime)).seconds());
        std::for_each(list_.begin() + first,
                      edit_->origin.empty() ? list_.end() : list_.begin() + first,
                      [&](UnitChange& change) {
                          change.kind = UnitChange::Kind::propertyOfNewFade;
                          change.object = edit_->ruleOrigin;
                          change.place = place;
                      });
    }

    const Score& score_;
    std::span<const Edit> edits_;
    const Edit* edit_ = nullptr;
    std::vector<UnitChange> list_;
};

} // namespace

std::string whyNotInUnits(std::span<const Edit> edits) {
    for (const Edit& edit : edits) {
        if (edit.field == Field::removeDcOffset) {
            return "conversion settings are shared by other sounds, so Segue leaves them to you";
        }
        if (edit.origin.empty() && edit.ruleOrigin.empty()) {
            return "the work unit has no object for what is to change";
        }
    }
    return {};
}

std::vector<UnitChange> unitChangesOf(const Score& score, std::span<const Edit> edits) {
    return ChangeList(score, edits).changes();
}

} // namespace segue

#include "check/cures/remedies.hpp"
#include "sequencer/music/rules.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

/// A transition segment has settings of its own.
class RuleEditor {
public:
    explicit RuleEditor(RemedyList& remedies)
        : remedies_(remedies), seam_(remedies.seam),
          leavesBridge_(seam_.kind == Seam::Kind::bridgeOut),
          entersBridge_(seam_.kind == Seam::Kind::bridgeIn),
          isOfTrack_(seam_.kind == Seam::Kind::trackSwitch) {}

    void restore() {
        if (!isOfTrack_ && remedies_.fault.culprit.side == SeamSide::incoming) {
            remedies_.add(fmt::format("turn on Play pre-entry for the rule's {}", destination()),
                          {{edit(entersBridge_ ? Edit::Part::bridge : Edit::Part::rule,
                                 Edit::Field::playPreEntry, true)}});
        } else if (!isOfTrack_) {
            remedies_.add(fmt::format("turn on Play post-exit for the rule's {}", source()),
                          {postExit()});
        }
    }

    /// Wwise starts a fade-out up to a buffer early, which leaves a hole unless it has an offset.
    void fade(Milliseconds length) {
        const std::string out =
            fmt::format("give the rule's {0} a {1:g} ms fade-out with an offset of {1:g} ms",
                        source(), length.count);
        const Milliseconds inLength{std::min(length.count, 30.0)};
        const std::string in = fmt::format("{} a {:g} ms fade-in", destination(), inLength.count);
        const std::vector<Edit> fadeOut = setFade(SeamSide::outgoing, length, length);
        const std::vector<Edit> fadeIn = setFade(SeamSide::incoming, inLength, {});
        if (remedies_.fault.culprit.side == SeamSide::incoming) {
            remedies_.add("give the rule's " + in, {fadeIn});
        } else {
            remedies_.add(out, {fadeOut, length.count > 100 ? postExit() : std::vector<Edit>{}});
        }
        if (length.count <= 100) {
            remedies_.add(out + ", and its " + in, {fadeOut, fadeIn});
        }
    }

    /// The one fade takes the other's time, with the curves that suit copies or unrelated music.
    void matchFades() {
        const Node& owner = remedies_.score.nodes.at(seam_.owner);
        const TransitionRule& rule =
            isOfTrack_ ? owner.as<Track>()->rule : ruleAt(owner, seam_.rule);
        const MusicFade& out = leavesBridge_ && rule.bridge ? rule.bridge->fadeOut : rule.fadeOut;
        const MusicFade& in = entersBridge_ && rule.bridge ? rule.bridge->fadeIn : rule.fadeIn;
        const auto words = [](std::string_view fade, Milliseconds length, Milliseconds offset) {
            return fmt::format("give the rule's {} a time of {:g} s and an offset of {:g} s, to "
                               "cover the other fade",
                               fade, length.seconds(), offset.seconds());
        };
        const auto matchIn = [&] {
            remedies_.add(
                words("fade-in", out.length, out.offset - out.length),
                {setFade(SeamSide::incoming, out.length, out.offset - out.length, in.shape)});
        };
        // A fade-out with no offset ends on the sync point, which is the usual slip.
        if (out.offset.count != 0 && out.length.count > 0) {
            matchIn();
        }
        if (in.length.count > 0) {
            remedies_.add(
                words("fade-out", in.length, in.offset + in.length),
                {setFade(SeamSide::outgoing, in.length, in.offset + in.length, out.shape)});
        } else if (out.length.count > 0) {
            remedies_.add(words("fade-out", out.length, out.length),
                          {setFade(SeamSide::outgoing, out.length, out.length, out.shape)});
        }
        if (out.length.count > 0) {
            remedies_.add("give both of the rule's fades a straight curve and the same time",
                          {setFade(SeamSide::outgoing, out.length, out.offset),
                           setFade(SeamSide::incoming, out.length, out.offset - out.length)});
        }
    }

private:
    Edit edit(Edit::Part part, Edit::Field field, Edit::Value value) const {
        return remedies_.edit({seam_.owner, part, isOfTrack_ ? noIndex : seam_.rule}, field,
                              std::move(value));
    }

    std::vector<Edit> setFade(SeamSide side, Milliseconds length, Milliseconds offset,
                              CurveShape shape = CurveShape::linear) const {
        using enum Edit::Part;
        const Edit::Part part = side == SeamSide::outgoing
                                    ? (leavesBridge_ ? bridgeFadeOut : fadeOut)
                                : entersBridge_ ? bridgeFadeIn
                                                : fadeIn;
        return {edit(part, Edit::Field::fadeTime, length),
                edit(part, Edit::Field::fadeOffset, offset),
                edit(part, Edit::Field::fadeCurve, shape)};
    }

    std::vector<Edit> postExit() const {
        return isOfTrack_ ? std::vector<Edit>{}
                          : std::vector{edit(leavesBridge_ ? Edit::Part::bridge : Edit::Part::rule,
                                             Edit::Field::playPostExit, true)};
    }

    std::string_view source() const { return leavesBridge_ ? "transition segment" : "source"; }
    std::string_view destination() const {
        return entersBridge_ ? "transition segment" : "destination";
    }

    RemedyList& remedies_;
    const Seam& seam_;
    bool leavesBridge_;
    bool entersBridge_;
    bool isOfTrack_;
};

} // namespace

void addRuleRemedies(RemedyList& remedies) {
    if (remedies.seam.rule == noIndex && remedies.seam.kind != Seam::Kind::trackSwitch) {
        return;
    }
    RuleEditor editor(remedies);
    const DiagnosticKind kind = remedies.fault.kind;
    if (kind == DiagnosticKind::crossfade || kind == DiagnosticKind::gap) {
        editor.matchFades();
    }
    if (kind != DiagnosticKind::crossfade) {
        editor.restore();
        for (const double length : {10, 30, 100, 500, 2000}) {
            editor.fade({length});
        }
    }
}

} // namespace segue

#include "check/cures/remedies.hpp"

#include "check/audio/faults.hpp"
#include "check/window/edges.hpp"
#include "media/prediction.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

/// More would change the mix, which is the author's call.
constexpr double mostTurnedDownDecibels = 9;

void changeVolume(RemedyList& remedies, ShortId id, double decibels) {
    const double step = std::copysign(std::ceil(std::abs(decibels) * 2 - 0.1) / 2, decibels);
    if (remedies.score.node(id) == nullptr || step == 0) {
        return;
    }
    Edit change = remedies.edit({id}, Edit::Field::volume, {});
    change.after = Decibels{std::get<Decibels>(change.before).value + step};
    remedies.add(fmt::format("{} the volume of {} by {:g} dB", step < 0 ? "lower" : "raise",
                             remedies.score.nodeName(id), std::abs(step)),
                 {{change}});
}

void makeHeadroom(RemedyList& remedies) {
    const Seam& seam = remedies.seam;
    const double over = remedies.fault.level().value + 0.2;
    const auto lower = [&](ShortId id, double decibels) {
        if (decibels <= mostTurnedDownDecibels) {
            changeVolume(remedies, id, -decibels);
        }
    };
    if (remedies.fault.blame != SeamSide::both) {
        lower(remedies.fault.blame == SeamSide::outgoing ? seam.from : seam.to, over);
    } else if (seam.kind == Seam::Kind::stinger) {
        lower(seam.to, std::min(2 * over, mostTurnedDownDecibels));
        lower(seam.to, std::min(4 * over, mostTurnedDownDecibels));
    }
    lower(seam.owner, over);
}

} // namespace

void RemedyList::add(std::string advice, std::initializer_list<std::vector<Edit>> parts) {
    Remedy remedy{std::move(advice)};
    for (const std::vector<Edit>& edits : parts) {
        addEdits(remedy.edits, edits);
    }
    if (!remedy.edits.empty()) {
        list.push_back(std::move(remedy));
    }
}

Edit RemedyList::edit(Edit::Object object, Edit::Field field, Edit::Value after) const {
    return makeEdit(score, object, field, std::move(after));
}

Milliseconds RemedyList::bestMatch(Milliseconds most) const {
    Excerpt would =
        listenTo(voicesPlayingOn(window, media, seam.at), window, media, BusEffects::onlyGains);
    Excerpt joined =
        listenTo(voicesJoinedAt(window, media, seam.at), window, media, BusEffects::onlyGains);
    const FrameOffset reach = would.frames(most.count);
    constexpr FrameOffset compared = 16;
    std::vector<double> errors(static_cast<std::size_t>(2 * reach));
    for (int channel = 0; channel < 2; ++channel) {
        // The incoming side, predicted backwards, is what the outgoing side should end on.
        std::vector<double> wanted = joined.channel(channel, 0, 768);
        std::ranges::reverse(wanted);
        extrapolate(wanted, fitWhitener({wanted}, 32), compared);
        const std::vector<double> around = would.channel(channel, -reach - compared, reach);
        for (std::size_t end = 0; end < errors.size(); ++end) {
            for (FrameOffset back = 0; back < compared; ++back) {
                const double has = around[end + static_cast<std::size_t>(compared - 1 - back)];
                errors[end] += std::pow(has - *(wanted.end() - compared + back), 2) /
                               static_cast<double>(back + 1);
            }
        }
    }
    // Of those about as good as the best, the smallest move.
    const double goodEnough = std::ranges::min(errors) * 1.5 + 1e-9;
    FrameOffset best = -reach;
    for (FrameOffset shift = -reach; shift < reach; ++shift) {
        const bool matches = errors[static_cast<std::size_t>(shift + reach)] <= goodEnough;
        best = matches && std::abs(shift) < std::abs(best) ? shift : best;
    }
    return toMilliseconds(Frames{best}, seam.recipe.rate);
}

std::pair<Milliseconds, Milliseconds> RemedyList::gapReach() const {
    const Milliseconds begin = toMilliseconds(fault.offset, seam.recipe.rate);
    const Milliseconds end = begin + fault.length();
    // A pickup or a tail that lies between the hole and the seam is no part of the hole. The hole
    // is measured in steps, so less than one is nothing.
    const double before =
        std::min(begin.count, 0.0) - (end.count < -seamWidth.count ? end.count : 0);
    const double after = std::max(end.count, 0.0) - (begin > seamWidth ? begin.count : 0);
    return {{before > -1 ? 0 : before}, {after < 1 ? 0 : after}};
}

std::vector<Remedy> remediesFor(const Score& score, MediaStore& media, const Seam& seam,
                                const Fault& fault) {
    RemedyList remedies{
        score, media, seam, fault,
        windowOf(score, media, seam, playPastSeam(score, media, seam, judgedReach))};
    if (fault.kind == DiagnosticKind::clip) {
        makeHeadroom(remedies);
    } else if (fault.kind == DiagnosticKind::level) {
        // Only a volume that made the step is taken back. A step in the audio is the author's.
        if (fault.blame != SeamSide::both) {
            const bool isOutgoing = fault.blame == SeamSide::outgoing;
            changeVolume(remedies, isOutgoing ? seam.from : seam.to,
                         fault.level().value * (isOutgoing ? 1 : -1));
        }
    } else if (fault.culprit.kind == Culprit::Kind::rule) {
        addRuleRemedies(remedies);
    } else if (fault.culprit.kind != Culprit::Kind::pair) {
        (seam.kind >= Seam::Kind::soundLoop ? addSoundRemedies : addSegmentRemedies)(remedies);
    }
    return std::move(remedies.list);
}

} // namespace segue

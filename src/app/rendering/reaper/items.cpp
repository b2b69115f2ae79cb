#include "app/rendering/reaper/items.hpp"

#include "app/planning/voice_facts.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace segue {
namespace {

/// A pitch that glides has a step every few milliseconds, which would each be an item.
constexpr std::size_t mostSpeeds = 64;

double gainOf(const Plan& plan, const Voice& voice, const MediaInfo& info, FramePos at,
              Milliseconds inMedia) {
    // The engine pans a mono source to both speakers at equal power, and REAPER at full level.
    double gain = toGain(levelOf(plan.timeline, voice, at)) *
                  (info.channels == 1 ? std::numbers::sqrt2 / 2 : 1);
    gain *= fadedGain(voice.fades, at);
    const SourceEdits& edits = voice.media->edits;
    if (inMedia < edits.fadeIn.length) {
        gain *= curveProgress(edits.fadeIn.shape,
                              std::max(inMedia.count, 0.0) / edits.fadeIn.length.count);
    }
    if (const Milliseconds left = toMilliseconds(info.length, info.rate) - inMedia;
        edits.fadeOut.length.count > 0 && left < edits.fadeOut.length) {
        gain *= 1 - curveProgress(edits.fadeOut.shape,
                                  1 - std::max(left.count, 0.0) / edits.fadeOut.length.count);
    }
    return gain * (plan.fadeOut ? plan.fadeOut->gainAt(at) : 1);
}

/// Leaves out the points that lie within 0.02 dB of the peak from a straight line.
std::vector<ReaperItem::Point> simplified(std::span<const ReaperItem::Point> points) {
    const double slack = 0.002 * std::ranges::max(points, {}, &ReaperItem::Point::gain).gain;
    std::vector kept{points.front()};
    double least = -1e9;
    double most = 1e9;
    for (std::size_t at = 1; at < points.size(); ++at) {
        const auto slopeTo = [&](double by) {
            return (points[at].gain + by - kept.back().gain) /
                   static_cast<double>((points[at].at - kept.back().at).count);
        };
        if (slopeTo(0) < least || slopeTo(0) > most) {
            kept.push_back(points[at - 1]);
            std::tie(least, most) = std::pair(-1e9, 1e9);
        }
        least = std::max(least, slopeTo(-slack));
        most = std::min(most, slopeTo(slack));
    }
    kept.push_back(points.back());
    return kept;
}

std::vector<ReaperItem::Point> gainsOf(const Plan& plan, const Voice& voice, const MediaInfo& info,
                                       const ReaperItem& item, Milliseconds inMedia) {
    std::vector<FramePos> places{item.span.end};
    for (FramePos at = item.span.begin; at < item.span.end; at += controlPeriod) {
        places.push_back(at);
    }
    for (const Fade& fade : voice.fades) {
        std::ranges::copy_if(
            std::array{fade.range.begin - Frames{1}, fade.range.begin, fade.range.end},
            std::back_inserter(places), [&](FramePos at) { return item.span.contains(at); });
    }
    std::ranges::sort(places);
    places.erase(std::ranges::unique(places).begin(), places.end());
    std::vector<ReaperItem::Point> points;
    for (const FramePos at : places) {
        const Frames into = at - item.span.begin;
        points.push_back(
            {into, gainOf(plan, voice, info, at,
                          inMedia + toMilliseconds(into, plan.timeline.rate) * item.speed)});
    }
    return simplified(points);
}

} // namespace

std::vector<ReaperItem> itemsOf(const Plan& plan, const Voice& voice, const MediaInfo& info) {
    const SampleRate rate = plan.timeline.rate;
    const FrameRange heard = intersection(voice.span, plan.range);
    std::set<FramePos> cuts{heard.end};
    for (const Pace::Step& step : voice.pace.steps().first(
             voice.pace.steps().size() <= mostSpeeds ? voice.pace.steps().size() : 0)) {
        cuts.insert(step.at);
    }
    const auto& loop = voice.loop;
    for (std::int64_t wraps = 1; loop && !loop->region.empty() && wraps != loop->passes; ++wraps) {
        const Frames streamed =
            (loop->region.begin - FramePos{}) + loop->region.length() * wraps - voice.sourceOffset;
        const FramePos at =
            voice.pace.frameOf(static_cast<double>(streamed.count) * rate.hertz / info.rate.hertz);
        if (at >= heard.end) {
            break;
        }
        cuts.insert(at);
    }
    std::vector<ReaperItem> items;
    FramePos from = heard.begin;
    for (auto cut = cuts.upper_bound(from); from < heard.end; from = *cut++) {
        ReaperItem item{{from, *cut}};
        item.speed = (voice.pace.elapsedAt(*cut) - voice.pace.elapsedAt(from)) /
                     static_cast<double>(item.span.length().count);
        // A wrap may fall between two frames, so the pass is told by the next one.
        const Milliseconds frame = toMilliseconds(Frames{1}, rate) * item.speed;
        item.offset = fileTimeOf(voice, info, rate, from + Frames{1}) - frame;
        item.gains = gainsOf(plan, voice, info, item,
                             trimmedTimeOf(voice, info, rate, from + Frames{1}) - frame);
        if (item.speed > 0) {
            items.push_back(std::move(item));
        }
    }
    return items;
}

std::set<std::string> notCarriedOf(const Plan& plan, const Voice& voice, const MediaInfo& info) {
    std::set<std::string> names;
    const auto addIf = [&](bool applies, std::string name) {
        if (applies) {
            names.insert(std::move(name));
        }
    };
    const auto isUsed = [](const Control& control) {
        return control.constant != 0 || !control.terms.empty();
    };
    for (const Strip* strip = &voice; strip != nullptr;
         strip = strip->bus != noIndex ? &plan.timeline.busses[strip->bus] : nullptr) {
        for (const EffectUse& use : strip->effects) {
            addIf(use.effect->type != EffectType::meter, use.effect->plugin);
        }
        addIf(!strip->sends.empty(), "auxiliary sends");
        addIf(isUsed(strip->lowpass) || isUsed(strip->highpass) || isUsed(strip->outputLowpass) ||
                  isUsed(strip->outputHighpass),
              "low-pass and high-pass filters");
        addIf(isUsed(strip->panLeftRight) || isUsed(strip->panFrontRear), "panning");
    }
    const SourceEdits& edits = voice.media->edits;
    addIf(voice.loop && (edits.loopCrossfade.length.count > 0 || edits.mendWrap),
          "the crossfade or the mend at a loop's wrap");
    addIf(edits.removeDcOffset, "Remove DC Offset");
    addIf(edits.codecDelay.has_value(), "an MP3's delay as the scene gives it");
    addIf(info.channels > 2, "the downmix to stereo");
    addIf(voice.pace.steps().size() > mostSpeeds, "a pitch that glides");
    return names;
}

} // namespace segue

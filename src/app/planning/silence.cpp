#include "app/planning/silence.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

#include <set>

namespace segue {
namespace {

/// Without the terms that move, which could be anywhere up to about 0 dB.
double steadyPartOf(const Score& score, const Timeline& timeline, const Control& decibels,
                    FrameRange range) {
    const auto isMetered = [&](ShortId parameter) {
        return parameter != 0 && std::ranges::any_of(score.effects, [&](const auto& effect) {
                   return effect.second.meterOutput == parameter;
               });
    };
    double sum = decibels.constant;
    for (const auto& [index, curve] : decibels.terms) {
        if (index == voiceSeconds) {
            continue;
        }
        const Signal& signal = timeline.signals[index];
        const double input = signal.at(range.begin);
        const double value = curve != nullptr ? curve->at(input) : input;
        if (value != 0 && signal.isSteady(range) && !isMetered(signal.gameParameter)) {
            sum += value;
        }
    }
    return sum;
}

} // namespace

std::string_view problemWordFor(const MediaInfo& info) {
    if (!info.problem) {
        return "";
    }
    if (info.problem->kind == DiagnosticKind::missingMedia) {
        return "missing";
    }
    return info.problem->kind == DiagnosticKind::notRendered ? "not rendered" : "unreadable";
}

bool isTurnedDown(const Score& score, const Timeline& timeline, const Voice& voice,
                  FrameRange range) {
    // Below the last bit of 16-bit audio.
    constexpr double inaudibleDecibels = -96;
    double sum = 0;
    for (const Strip* strip = &voice; strip != nullptr;
         strip = strip->bus != noIndex ? &timeline.busses[strip->bus] : nullptr) {
        sum += steadyPartOf(score, timeline, strip->decibels, range);
        // A send leaves ahead of all that follows.
        if (!strip->sends.empty() && sum > inaudibleDecibels) {
            return false;
        }
        sum += steadyPartOf(score, timeline, strip->outputDecibels, range);
    }
    return sum <= inaudibleDecibels;
}

std::string reasonForSilence(const Score& score, const Timeline& timeline, FrameRange range,
                             MediaCatalog& media) {
    std::map<std::string_view, std::set<std::string>> namesByProblem;
    bool hasVoices = false;
    bool isAllTurnedDown = true;
    for (const Voice& voice : timeline.voices) {
        const MediaInfo& info = media.info(*voice.media);
        const FrameRange heard = intersection(voice.span, range);
        // Media of unknown length have a voice of no length.
        if (heard.empty() && !(info.problem && range.contains(voice.span.begin))) {
            continue;
        }
        hasVoices = true;
        if ((info.problem || isAllTurnedDown) &&
            !isTurnedDown(score, timeline, voice, heard.empty() ? voice.span : heard)) {
            isAllTurnedDown = false;
            if (info.problem) {
                namesByProblem[problemWordFor(info)].insert(voice.media->name);
            }
        }
    }
    std::vector<std::string> reasons;
    reasons.reserve(namesByProblem.size());
    for (const auto& [problem, names] : namesByProblem) {
        reasons.push_back(names.size() == 1
                              ? fmt::format("{} is {}", *names.begin(), problem)
                              : fmt::format("{} and {} are {}", *names.begin(),
                                            counted(names.size() - 1, "other"), problem));
    }
    if (!reasons.empty()) {
        return fmt::format("{}", fmt::join(reasons, "; "));
    }
    if (!hasVoices) {
        return "nothing plays with these switches and states";
    }
    return isAllTurnedDown ? "a volume, a state or a game parameter turns it all the way down"
                           : "its audio is silent here, or is filtered or faded out";
}

} // namespace segue

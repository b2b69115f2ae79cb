#include "mixer/control_reader.hpp"

namespace segue::mixing {
namespace {

Bounds including(Bounds bounds, double value) {
    return {std::min(bounds.low, value), std::max(bounds.high, value)};
}

Bounds boundsOfTerm(const Control::Term& term, Foresight known) {
    if (term.curve != nullptr) {
        Bounds bounds{term.curve->at(0), term.curve->at(0)};
        for (const CurvePoint& point : term.curve->points) {
            bounds = including(bounds, point.y);
        }
        return bounds;
    }
    if (term.signal == voiceSeconds) {
        return {0, static_cast<double>(never.index)};
    }
    const Signal& signal = known.timeline->signals[term.signal];
    Bounds bounds = signal.oscillator ? Bounds{0, 1} : Bounds{signal.initial, signal.initial};
    for (const Move& move : signal.moves) {
        if (move.at >= known.horizon) {
            break;
        }
        bounds = including(including(bounds, move.from), move.to);
    }
    return bounds;
}

} // namespace

void MeterBoard::connect(ShortId parameter, FramePos since, double floor) {
    Channel& channel = channels_[parameter];
    if (since < channel.since) {
        channel.since = since;
        channel.floor = floor;
    }
}

bool MeterBoard::drives(ShortId parameter, FramePos point) const {
    const auto channel = channels_.find(parameter);
    return channel != channels_.end() && channel->second.since <= point;
}

void MeterBoard::write(ShortId parameter, FramePos point, double value) {
    // Far more than the limiters on any path can put between a Meter and those who listen to it.
    constexpr std::size_t pointsKept = 1024;
    // Other threads look channels up meanwhile, so none may be added here.
    const auto channel = channels_.find(parameter);
    if (channel == channels_.end()) {
        return;
    }
    auto& readings = channel->second.readings;
    double& reading = readings.try_emplace(readings.end(), point, value)->second;
    reading = std::max(reading, value);
    if (readings.size() > pointsKept) {
        readings.erase(readings.begin());
    }
}

std::optional<double> MeterBoard::read(ShortId parameter, FramePos point) const {
    const auto found = channels_.find(parameter);
    if (found == channels_.end() || point < found->second.since) {
        return std::nullopt;
    }
    const Channel& channel = found->second;
    const auto next = channel.readings.upper_bound(point);
    return next == channel.readings.begin() ? channel.floor : std::prev(next)->second;
}

void MeterBoard::forgetReadings() {
    for (auto& [parameter, channel] : channels_) {
        channel.readings.clear();
    }
}

double ControlReader::at(const Control& control, FramePos point) const {
    constexpr double farthest = 1e9;
    if (control.terms.empty() && std::abs(control.constant) < farthest) {
        return control.constant;
    }
    const FramePos time = voice != nullptr ? std::max(point, voice->span.begin) : point;
    const double value = control.evaluate([&](SignalIndex index) {
        if (index == voiceSeconds) {
            return voice != nullptr ? voice->pace.elapsedAt(time) / timeline->rate.hertz : 0;
        }
        const Signal& signal = timeline->signals[index];
        const auto metered =
            meters != nullptr ? meters->read(signal.gameParameter, time) : std::nullopt;
        return metered ? *metered : signal.at(time);
    });
    return std::isnan(value) ? 0 : std::clamp(value, -farthest, farthest);
}

bool ControlReader::isSteady(const Control& control, FrameRange range) const {
    if (voice != nullptr) {
        range = {std::max(range.begin, voice->span.begin), std::max(range.end, voice->span.begin)};
    }
    return std::ranges::all_of(control.terms, [&](const Control::Term& term) {
        if (term.signal == voiceSeconds) {
            return false;
        }
        const Signal& signal = timeline->signals[term.signal];
        return signal.isSteady({range.begin, range.end + Frames{1}}) &&
               (meters == nullptr || !meters->drives(signal.gameParameter, range.end));
    });
}

Bounds boundsOf(const Control& control, Foresight known) {
    Bounds total{control.constant, control.constant};
    for (const Control::Term& term : control.terms) {
        const Bounds part = boundsOfTerm(term, known);
        const auto [low, high] = std::minmax(
            {control.combined(total.low, part.low), control.combined(total.low, part.high),
             control.combined(total.high, part.low), control.combined(total.high, part.high)});
        total = {low, high};
    }
    return total;
}

bool boundsMayWiden(const Control& control) {
    return std::ranges::any_of(control.terms, [](const Control::Term& term) {
        return term.curve == nullptr && term.signal != voiceSeconds;
    });
}

} // namespace segue::mixing

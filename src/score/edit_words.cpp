#include "score/edit_words.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace segue {
namespace {

struct ValueWords {
    std::string operator()(std::monostate /*unset*/) const { return "not set"; }
    std::string operator()(bool isOn) const { return isOn ? "on" : "off"; }
    std::string operator()(Decibels level) const { return fmt::format("{:g} dB", level.value); }
    std::string operator()(FramePos frame) const { return fmt::format("frame {}", frame.index); }
    std::string operator()(Edit::Tempo tempo) const {
        return fmt::format("{:g} BPM", tempo.perMinute);
    }
    std::string operator()(const Edit::RulePosition& position) const {
        return fmt::format("place {}", position.index + 1);
    }
    std::string operator()(Milliseconds time) const {
        return std::abs(time.count) < 1000
                   ? fmt::format("{:g} ms", std::round(time.count * 10) / 10 + 0)
                   : fmt::format("{:.3f} s", time.seconds());
    }
    std::string operator()(CurveShape shape) const {
        constexpr std::array names{"Logarithmic (Base 3)",
                                   "Sine",
                                   "Logarithmic (Base 1.41)",
                                   "Inverted S-Curve",
                                   "Linear",
                                   "S-Curve",
                                   "Exponential (Base 1.41)",
                                   "Reciprocal Sine",
                                   "Exponential (Base 3)",
                                   "Constant"};
        return names.at(static_cast<std::size_t>(shape));
    }
};

} // namespace

std::string propertyOf(const Edit& edit) {
    constexpr std::array parts{"",
                               "Entry Cue",
                               "Exit Cue",
                               "clip's ",
                               "source's ",
                               "",
                               "Source Fade-out ",
                               "Destination Fade-in ",
                               "Transition Segment ",
                               "Transition Segment Fade-out ",
                               "Transition Segment Fade-in "};
    constexpr std::array fields{"Volume",         "",
                                "Play At",        "Trim Start",
                                "Trim End",       "Fade-in",
                                "Fade-in curve",  "Fade-out",
                                "Fade-out curve", "Loop Start",
                                "Loop End",       "Loop Crossfade",
                                "Play post-exit", "Play pre-entry",
                                "time",           "offset",
                                "curve",          "Remove DC Offset",
                                "Tempo",          "Override parent (Time Settings)",
                                "position"};
    const bool isNumbered =
        edit.object.part >= Edit::Part::rule && edit.object.index != ~std::size_t{0};
    return (isNumbered ? fmt::format("rule {}'s ", edit.object.index + 1) : "") +
           parts.at(static_cast<std::size_t>(edit.object.part)) +
           fields.at(static_cast<std::size_t>(edit.field));
}

std::string describe(const Edit::Value& value) {
    return std::visit(ValueWords{}, value);
}

std::string describe(const Edit& edit) {
    return fmt::format("{}: {} from {} to {}", edit.owner.name, propertyOf(edit),
                       describe(edit.before), describe(edit.after));
}

std::string spoken(Milliseconds time) {
    return time.count < 1000 ? fmt::format("{:.0f} ms", time.count)
                             : fmt::format("{:g} s", std::round(time.count / 10) / 100);
}

} // namespace segue

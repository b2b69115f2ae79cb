#include "app/script/timecode.hpp"

#include "base/diagnostics.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>

namespace segue {
namespace {

std::optional<Timecode> parseDateAndTime(std::string_view text) {
    if (text.substr(0, 10).find_first_not_of("0123456789-") != std::string_view::npos) {
        return std::nullopt;
    }
    const auto field = [&](std::size_t at, std::size_t digits) {
        return static_cast<int>(parseNumber(text.substr(at, digits)).value_or(0));
    };
    const auto date = std::chrono::year(field(0, 4)) / field(5, 2) / field(8, 2);
    // All the rows of a log are in one zone.
    const auto time = parseTime(text.substr(11, text.find_first_of("Z+- ", 11) - 11));
    if (!date.ok() || !time || text.ends_with('M')) {
        return std::nullopt;
    }
    return Timecode{
        fromSeconds(86'400.0 *
                    static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count())) +
        *time};
}

} // namespace

Milliseconds Timecode::time(std::optional<double> framesPerSecond) const {
    if (!frames) {
        return clock;
    }
    const double counted = std::round(framesPerSecond.value_or(0));
    if (!framesPerSecond || (clock.count > 0 && *frames >= counted)) {
        throw Error({.kind = DiagnosticKind::usage,
                     .message = framesPerSecond
                                    ? fmt::format("there is no frame {} at {} frames a second",
                                                  *frames, *framesPerSecond)
                                    : "a time in frames needs a frame rate",
                     .cure = "give the frames a second",
                     .options = {"fps"}});
    }
    const double minutes = std::floor(clock.seconds() / 60);
    const double dropped =
        dropsFrames ? std::round(counted / 15) * (minutes - std::floor(minutes / 10)) : 0;
    const bool isSlowed = std::abs(*framesPerSecond - counted / 1.001) < 0.005;
    return fromSeconds((clock.seconds() * counted + *frames - dropped) /
                       (isSlowed ? counted / 1.001 : *framesPerSecond));
}

std::optional<Timecode> parseTimecode(std::string_view typed) {
    std::string text(trim(typed));
    // "1,234.5" is left with two points, and so is refused.
    std::ranges::replace(text, ',', '.');
    if (text.size() >= 19 && text[4] == '-' && text[7] == '-' &&
        (text[10] == 'T' || text[10] == ' ')) {
        return parseDateAndTime(text);
    }
    const bool dropsFrames = text.find(';') != std::string::npos;
    std::ranges::replace(text, ';', ':');
    if (std::ranges::count(text, ':') == 3) {
        const auto clock = parseTime(text.substr(0, text.rfind(':')));
        const auto frames = parseNumber(text.substr(text.rfind(':') + 1));
        return clock && frames >= 0 ? std::optional(Timecode{*clock, frames, dropsFrames})
                                    : std::nullopt;
    }
    if (const auto seconds = parseNumber(text)) {
        return Timecode{fromSeconds(*seconds)};
    }
    const bool isNegative = text.starts_with('-');
    const auto time = dropsFrames ? std::nullopt : parseTime(text.substr(isNegative ? 1 : 0));
    return time ? std::optional(Timecode{*time * (isNegative ? -1 : 1)}) : std::nullopt;
}

} // namespace segue

#include "readers/scene/scene_values.hpp"

#include "base/files.hpp"
#include "base/text.hpp"
#include "score/lowpass.hpp"

#include <fmt/format.h>

namespace segue::scene {
namespace {

constexpr double loudestDecibels = 24;
constexpr double widestCents = 2400;

/// The number in "-12 dB", if the text ends in one of the units.
std::optional<double> quantity(const TomlValue& value,
                               std::initializer_list<std::string_view> units) {
    std::string text = toLower(trim(value.amountText()));
    if (text.starts_with('+')) {
        text.erase(0, 1);
    }
    for (const std::string_view unit : units) {
        if (text.ends_with(unit)) {
            return parseNumber(text.substr(0, text.size() - unit.size()));
        }
    }
    return std::nullopt;
}

template <typename Read>
Randomized<double> rangeOf(const TomlValue& value, const Read& read) {
    const auto ends = rangeEnds(value);
    const double first = read(ends.front());
    const double last = read(ends.back());
    return {std::min(first, last), 0, std::abs(last - first)};
}

double oneVolume(const TomlValue& value) {
    auto decibels = quantity(value, {"db"});
    const auto percent = quantity(value, {"%"});
    if (value.isNumber() || percent) {
        const double factor = percent ? *percent / 100 : value.number(-1e300, 1e300);
        decibels = factor >= 0 ? std::optional(toDecibels(factor).value) : std::nullopt;
    }
    if (!decibels || *decibels > loudestDecibels) {
        throw value.error(fmt::format("is not a volume of at most +{} dB", loudestDecibels),
                          R"(write a factor such as 0.25, or "25%", or "-12 dB")");
    }
    return std::max(*decibels, silence.value);
}

double onePitch(const TomlValue& value) {
    auto cents = quantity(value, {"cents", "cent"});
    if (const auto semitones = quantity(value, {"semitones", "semitone", "st"})) {
        cents = *semitones * 100;
    } else if (value.isNumber() && value.number(-1e300, 1e300) > 0) {
        cents = 1200 * std::log2(value.number(0, 1e300));
    }
    if (!cents || std::abs(*cents) > widestCents) {
        throw value.error("is not a pitch within two octaves",
                          R"(write a factor such as 0.9, or "-2 semitones", or "+50 cents")");
    }
    return *cents;
}

double oneLowpass(const TomlValue& value) {
    auto hertz = value.isNumber() ? value.number(-1e300, 1e300) : quantity(value, {"hz"});
    if (const auto kilohertz = quantity(value, {"khz"})) {
        hertz = *kilohertz * 1000;
    }
    if (!hertz || *hertz < 20 || *hertz > 20'000) {
        throw value.error("is not a frequency from 20 Hz to 20 kHz",
                          R"(write "800 Hz" or "2.5 kHz")");
    }
    return lowpassValueOf(*hertz);
}

std::optional<SourcePosition> positionOf(const TomlValue& table, std::string_view key) {
    const TomlValue* value = table.find(key);
    if (value == nullptr) {
        return std::nullopt;
    }
    if (const auto frames = quantity(*value, {"frames", "samples"}); frames && *frames >= 0) {
        return FramePos{} + nearestFrames(*frames);
    }
    if (const std::string text = value->asText(); parseNumber(text).value_or(0) > 0 &&
                                                  text.find('.') == std::string::npos &&
                                                  (value->isInteger() || value->isText())) {
        throw value->error(fmt::format("{} could be seconds or frames", text),
                           fmt::format(R"(write "{0}s" or "{0} frames")", text));
    }
    return value->time();
}

std::optional<Frames> codecFramesOf(const TomlValue& table, std::string_view key) {
    const TomlValue* value = table.find(key);
    return value != nullptr ? std::optional(Frames{value->integer(0, 1'000'000)}) : std::nullopt;
}

} // namespace

std::span<const TomlValue> rangeEnds(const TomlValue& value) {
    const auto ends = value.items();
    if (ends.empty() || ends.size() > 2) {
        throw value.error(fmt::format("has {} values", ends.size()),
                          "give one, or two as [lowest, highest]");
    }
    return ends;
}

Randomized<double> volumeDecibels(const TomlValue& value) {
    // Volumes are drawn evenly in decibels, where a range from silence would be silent nearly
    // always.
    constexpr double depthFromSilence = 30;
    const auto range = rangeOf(value, oneVolume);
    if (range.value <= silence.value && range.maxOffset > depthFromSilence) {
        return {range.value + range.maxOffset - depthFromSilence, 0, depthFromSilence};
    }
    return range;
}

Randomized<double> lowpassAmount(const TomlValue& value) {
    return rangeOf(value, oneLowpass);
}

Randomized<double> pitchCents(const TomlValue& value) {
    return rangeOf(value, onePitch);
}

Randomized<double> panPercent(const TomlValue& value) {
    return rangeOf(value, [](const TomlValue& end) { return 100 * end.number(-1, 1); });
}

Randomized<Milliseconds> timeRange(const TomlValue& value) {
    const auto range = rangeOf(value, [](const TomlValue& end) { return end.time().count; });
    return {{range.value}, {}, {range.maxOffset}};
}

Milliseconds timeOf(const TomlValue& table, std::string_view key) {
    const TomlValue* value = table.find(key);
    return value != nullptr ? value->time() : Milliseconds{};
}

std::string checkedName(std::string_view name, const TomlValue& where) {
    name = trim(name);
    if (name.empty() || name.find_first_of("=,:\\") != std::string_view::npos) {
        throw where.error(fmt::format("{} cannot be a name", quoteToml(name)),
                          "choose one that is not empty and has none of = , : \\");
    }
    return std::string(name);
}

const TomlValue* filesOf(const TomlValue& table) {
    const TomlValue* one = table.find("file");
    const TomlValue* several = table.find("files");
    if (one != nullptr && several != nullptr) {
        throw several->error("is given beside \"file\"", "put all the files in one of the two");
    }
    const TomlValue* files = one != nullptr ? one : several;
    if (files != nullptr && files->items().empty()) {
        throw files->error("is an empty list", "name at least one audio file");
    }
    return files;
}

SourceEdits loopAndCodecEdits(const TomlValue& table) {
    SourceEdits edits{.loopBegin = positionOf(table, "loop_start"),
                      .loopEnd = positionOf(table, "loop_end"),
                      .codecDelay = codecFramesOf(table, "mp3_delay"),
                      .codecPadding = codecFramesOf(table, "mp3_padding")};
    if (edits.loopBegin && edits.loopEnd && edits.loopBegin->index() == edits.loopEnd->index() &&
        *edits.loopEnd <= *edits.loopBegin) {
        throw table.require("loop_end").error("is not after loop_start", "swap or correct them");
    }
    return edits;
}

int loopCountOf(const TomlValue& table, int otherwise) {
    const TomlValue* loop = table.find("loop");
    if (loop == nullptr) {
        return otherwise;
    }
    if (loop->isNumber()) {
        return static_cast<int>(loop->integer(1, 1'000'000));
    }
    return loop->boolean() ? 0 : 1;
}

bool mendOf(const TomlValue& layer, const TomlValue& file, const TomlValue* intro) {
    if (const TomlValue* mend = layer.find("mend")) {
        return mend->boolean();
    }
    // A mend changes the loop's first frames, which an intro was made to meet. Only an MP3 has
    // spoilt them already.
    return intro == nullptr || equalsIgnoringCase(toUtf8(file.path().extension()), ".mp3");
}

Pool poolOf(const TomlValue& table, std::size_t files) {
    Pool pool{.weights = std::vector<double>(files, 50)};
    if (const TomlValue* order = table.find("order")) {
        const std::size_t choice = order->choice({"random", "shuffle", "sequence"});
        pool.shuffle = choice == 1;
        pool.random = choice != 2;
    }
    if (!pool.random) {
        refuseIdleKeys(table, {"avoid_repeat", "weights"}, "a random order");
    }
    if (const TomlValue* avoid = table.find("avoid_repeat")) {
        pool.avoidRepeat = avoid->isBoolean() ? static_cast<int>(avoid->boolean())
                                              : static_cast<int>(avoid->integer(0, 1000));
    }
    if (const TomlValue* weights = table.find("weights")) {
        if (weights->items().size() != files) {
            throw weights->error(
                fmt::format("has {} values for {} files", weights->items().size(), files),
                "give one for each file");
        }
        std::ranges::transform(weights->items(), pool.weights.begin(),
                               [](const TomlValue& weight) { return weight.number(0.001, 100); });
    }
    return pool;
}

void refuseIdleKeys(const TomlValue& table, std::initializer_list<std::string_view> keys,
                    std::string_view needs) {
    for (const std::string_view key : keys) {
        if (const TomlValue* value = table.find(key)) {
            throw value->error(fmt::format("has no effect without {}", needs),
                               "remove it, or give the layer what it needs");
        }
    }
}

} // namespace segue::scene

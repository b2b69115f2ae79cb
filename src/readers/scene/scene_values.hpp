#pragma once

#include "readers/toml/toml_value.hpp"
#include "score/sounds.hpp"

// The kinds of value that a scene's keys take. All throw Error with the line.
namespace segue::scene {

/// One value, or a list of two.
std::span<const TomlValue> rangeEnds(const TomlValue& value);

/// Each of these five reads a value, or a range to draw from.
Randomized<double> volumeDecibels(const TomlValue& value);
Randomized<double> pitchCents(const TomlValue& value);
/// A cutoff frequency, as Wwise's amount from 0 to 100.
Randomized<double> lowpassAmount(const TomlValue& value);
/// From -100 to 100.
Randomized<double> panPercent(const TomlValue& value);
Randomized<Milliseconds> timeRange(const TomlValue& value);

/// 0 if the table lacks the key.
Milliseconds timeOf(const TomlValue& table, std::string_view key);
/// Of a layer, an event, a switch or one of its values. `where` is for the message.
std::string checkedName(std::string_view name, const TomlValue& where);

/// The value of `file` or of `files`, which mean the same. Null if there is neither.
const TomlValue* filesOf(const TomlValue& table);
/// From loop_start, loop_end, mp3_delay and mp3_padding.
SourceEdits loopAndCodecEdits(const TomlValue& table);
/// 0 is endless.
int loopCountOf(const TomlValue& table, int otherwise);
/// Whether the wrap of `file` is to be mended. `intro` is what runs into it, or null.
bool mendOf(const TomlValue& layer, const TomlValue& file, const TomlValue* intro);

/// How a pool of files is drawn from: `order`, `avoid_repeat` and `weights`.
struct Pool {
    bool random = true;
    bool shuffle = false;
    int avoidRepeat = 1;
    /// One for each file.
    std::vector<double> weights;
};
Pool poolOf(const TomlValue& table, std::size_t files);

/// Refuses these keys, which would do nothing. `needs` completes "has no effect without ".
void refuseIdleKeys(const TomlValue& table, std::initializer_list<std::string_view> keys,
                    std::string_view needs);

} // namespace segue::scene

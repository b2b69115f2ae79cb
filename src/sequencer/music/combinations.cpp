#include "sequencer/music/combinations.hpp"

#include <utility>

namespace segue {

std::optional<std::vector<std::vector<ShortId>>>
allCombinations(const std::vector<std::vector<ShortId>>& choices) {
    constexpr std::size_t most = 20'000;
    std::vector<std::vector<ShortId>> combinations(1);
    for (const auto& values : choices) {
        if (combinations.size() * values.size() > most) {
            return std::nullopt;
        }
        for (const auto& start : std::exchange(combinations, {})) {
            for (const ShortId value : values) {
                combinations.push_back(start);
                combinations.back().push_back(value);
            }
        }
    }
    return combinations;
}

} // namespace segue

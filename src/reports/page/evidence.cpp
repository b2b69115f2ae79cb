#include "reports/page/page_json.hpp"

#include <cmath>

namespace segue {
namespace {

Json levelsJson(std::span<const Decibels> levels) {
    Json json = Json::array();
    for (const Decibels level : levels) {
        json.push_back(std::round(std::max(level.value, -120.0) * 10) / 10);
    }
    return json;
}

} // namespace

Json stemsJson(const SegmentStems& segment) {
    Json stems = Json::array();
    for (const auto& [name, attacks, levels] : segment.stems) {
        Json pairs = Json::array();
        for (const auto& [at, strength] : attacks) {
            pairs.push_back({at.count, strength});
        }
        stems.push_back(
            {{"name", name},
             {"attacks", std::move(pairs)},
             {"levels", {{"entry", levelsJson(levels[0])}, {"exit", levelsJson(levels[1])}}}});
    }
    return {{"name", segment.name},
            {"tempo", segment.clock.tempo},
            {"beat", segment.clock.beat().count},
            {"beatsPerBar", segment.clock.beatsPerBar},
            {"cues", {{"entry", segment.entry.count}, {"exit", segment.exit.count}}},
            {"windows", {{"entry", segment.windows[0].count}, {"exit", segment.windows[1].count}}},
            {"step", segment.step.count},
            {"stems", std::move(stems)}};
}

Json curvesJson(const LoudnessCurves& curves) {
    return {{"from", curves.from.count},
            {"step", curves.step.count},
            {"mix", levelsJson(curves.mix)},
            {"outgoing", levelsJson(curves.outgoing)},
            {"incoming", levelsJson(curves.incoming)}};
}

} // namespace segue

#include "reports/reports.hpp"

#include "reports/json.hpp"

namespace segue {
namespace {

double hundredths(Decibels level) {
    return std::round(level.value * 100) / 100;
}

Json changedObjectJson(const Identity& identity, std::string_view type) {
    return {
        {"name", identity.name}, {"path", identity.label()}, {"id", identity.id}, {"type", type}};
}

Json differenceJson(const SourceDifference& difference) {
    Json json{{"version", 1},
              {"kind", "sources"},
              {"same", difference.empty()},
              {"objects", Json::array()},
              {"targets", Json::array()},
              {"seams", Json::array()},
              {"sharedSeams", difference.sharedSeams},
              {"uncompared", difference.uncompared}};
    for (const ObjectChange& change : difference.objects) {
        Json& object =
            json["objects"].emplace_back(changedObjectJson(change.identity, change.typeName));
        object.update({{"change", nameOf(change.kind)}, {"aspects", change.aspects}});
    }
    for (const auto& [target, because] : difference.targets) {
        json["targets"].emplace_back(
            changedObjectJson(target.identity, nameOf(target.type)))["because"] = because;
    }
    for (const SeamChange& change : difference.seams) {
        const bool measured = change.kind == ChangeKind::changed;
        json["seams"].push_back(
            {{"id", stableId(change.seam.key)},
             {"kind", nameOf(change.seam.kind)},
             {"title", change.description},
             {"change", nameOf(change.kind)},
             {"differenceDb", measured ? Json(hundredths(change.difference)) : Json()}});
    }
    return json;
}

Json differenceJson(const FileDifference& difference) {
    const AudioDifference& audio = difference.audio;
    Json json{{"version", 1},
              {"kind", "audio"},
              {"same", audio.partings.empty()},
              {"rate", difference.rate.hertz},
              {"oldFrames", difference.olderLength.count},
              {"newFrames", difference.newerLength.count},
              {"aligned", difference.aligned},
              {"offset", difference.offset.count},
              {"gainDb", hundredths(audio.gain)},
              {"peakDb", hundredths(audio.peak)},
              {"residualDb", hundredths(audio.residual)},
              {"partings", Json::array()}};
    for (std::size_t at = 0; at < audio.partings.size(); ++at) {
        const Parting& parting = audio.partings[at];
        json["partings"].push_back({{"begin", parting.range.begin.index},
                                    {"end", parting.range.end.index},
                                    {"levelDb", hundredths(parting.level)},
                                    {"relativeDb", hundredths(parting.relative)},
                                    {"marker", difference.markers.at(at)}});
    }
    return json;
}

} // namespace

std::string diffJson(const DiffResult& result) {
    return prettyText(
        std::visit([](const auto& found) { return differenceJson(found); }, result.difference));
}

} // namespace segue

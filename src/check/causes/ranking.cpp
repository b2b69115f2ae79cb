#include "check/causes/ranking.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace segue {
namespace {

/// The seams of one occasion share it: a change between two pieces takes one exit point of all.
using Occasion = std::tuple<Seam::Kind, ShortId, ShortId, ShortId, std::string_view>;

Occasion occasionOf(const Seam& seam) {
    if (seam.fromTarget != 0 || seam.toTarget != 0) {
        return {seam.kind, seam.owner, seam.fromTarget, seam.toTarget, {}};
    }
    switch (seam.kind) {
    case Seam::Kind::stinger:
        return {seam.kind, seam.owner, nothing, seam.to, {}};
    case Seam::Kind::clipEdge:
    case Seam::Kind::clipRepeat:
    case Seam::Kind::marker:
        return {seam.kind, seam.owner, seam.from, nothing, seam.place};
    default:
        return {seam.kind, seam.owner, seam.from, nothing, {}};
    }
}

/// A guess: a piece goes round about four times for each time that the game asks for something.
double frequencyOfOccasion(const Seam& seam) {
    if (seam.returnsToNone) {
        return 0.01;
    }
    const bool isAskedFor = seam.fromTarget != 0 || seam.toTarget != 0 ||
                            seam.kind == Seam::Kind::stinger ||
                            seam.kind == Seam::Kind::trackSwitch;
    return isAskedFor ? 0.25 : 1;
}

} // namespace

std::vector<double> frequenciesOf(std::span<const JudgedSeam> seams) {
    // Those that were not judged are taken to be like the rest.
    std::map<Occasion, double> counts;
    for (const JudgedSeam& judged : seams) {
        counts[occasionOf(judged.seam)] += judged.missingMedia.empty() ? 1 : 0;
    }
    std::vector<double> frequencies;
    frequencies.reserve(seams.size());
    for (const JudgedSeam& judged : seams) {
        frequencies.push_back(frequencyOfOccasion(judged.seam) /
                              std::max(counts[occasionOf(judged.seam)], 1.0));
    }
    return frequencies;
}

std::vector<std::size_t> likeliestFirst(std::span<const JudgedSeam> seams) {
    const std::vector<double> frequencies = frequenciesOf(seams);
    std::map<std::tuple<ShortId, std::size_t, ShortId, ShortId>, int> counts;
    std::vector<int> turns;
    turns.reserve(seams.size());
    for (const JudgedSeam& judged : seams) {
        const Seam& seam = judged.seam;
        turns.push_back(counts[{seam.owner, seam.rule, seam.from, seam.to}]++);
    }
    std::vector<std::size_t> order(seams.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::stable_sort(
        order, {}, [&](std::size_t index) { return std::pair(turns[index], -frequencies[index]); });
    return order;
}

void rankFindings(CheckReport& report) {
    std::vector<std::size_t> order(report.findings.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t index) {
        return std::pair(report.findings[index].severity, report.findings[index].weight);
    });
    std::vector<Finding> ranked;
    std::vector<std::size_t> places(order.size());
    for (const std::size_t index : order) {
        places[index] = ranked.size();
        ranked.push_back(std::move(report.findings[index]));
    }
    report.findings = std::move(ranked);
    for (JudgedSeam& seam : report.seams) {
        std::ranges::for_each(seam.findings, [&](std::size_t& index) { index = places[index]; });
    }
}

} // namespace segue

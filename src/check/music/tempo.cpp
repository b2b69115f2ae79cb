// The tempo of a segment's audio against the one that is in force.

#include "check/music/segment_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

struct WrongTempo {
    const SegmentView* segment = nullptr;
    double tempo = 0;
    /// The object whose Time Settings have that tempo, but do not override its parent's. Or null.
    const Node* typedIn = nullptr;
};

const Node* findTypedTempo(const Score& score, const SegmentView& segment) {
    for (const Node* node = &segment.node;
         node != nullptr && node->identity.id != segment.node.clock.owner;
         node = score.node(node->parent)) {
        const Clock& typed = node->ownClock;
        const bool fits = segment.pulse ? segment.pulse->suits(typed.beat(), segment.length())
                                        : isOnGrid(segment.length(), typed.bar());
        if (typed.tempo != Clock{}.tempo && fits) {
            return node;
        }
    }
    return nullptr;
}

/// A step may be a half or a third of a beat. The cues tell which, where they are whole bars apart.
double likeliestTempo(const SegmentView& segment, const Pulse& pulse) {
    const double quarters = 4.0 / segment.clock().beatValue;
    const double counted = pulse.tempo();
    for (const double tempo : {counted, counted * 2 / 3, counted * 4 / 3, counted * 3 / 2}) {
        const Milliseconds bar{60'000 / tempo * quarters * segment.clock().beatsPerBar};
        const double bars = std::round(segment.length().count / bar.count);
        if (bars >= 1 && std::abs(offGrid(segment.length(), bar).count) < 40 &&
            pulse.suits({60'000 / tempo}, segment.length())) {
            return std::round(tempo * bars * bar.count / segment.length().count * 1000) / 1000;
        }
    }
    const bool isRound = std::abs(std::round(counted) / counted - 1) * segment.length().count < 30;
    return isRound ? std::round(counted) : std::round(counted * 100) / 100;
}

std::optional<WrongTempo> wrongTempoOf(const Score& score, const SegmentView& segment) {
    const bool isClear = segment.pulse && segment.pulse->clarity >= 0.6;
    if (segment.keepsToTempo() ||
        (!isClear && isOnGrid(segment.length(), segment.clock().beat()))) {
        return std::nullopt;
    }
    if (const Node* typed = findTypedTempo(score, segment)) {
        return WrongTempo{&segment, typed->ownClock.tempo, typed};
    }
    // A dotted or a crossing rhythm has a pulse of its own, and yet keeps to the grid.
    const double share =
        fitToGrid(segment.onsets, segment.clock().beat()).value_or(GridFit{}).share;
    return isClear && share < 0.6
               ? std::optional(WrongTempo{&segment, likeliestTempo(segment, *segment.pulse)})
               : std::nullopt;
}

void reportTempo(Inspection& inspection, const Node& object, std::span<const WrongTempo> wrong) {
    const Score& score = inspection.score;
    const WrongTempo& first = wrong.front();
    const SegmentView& segment = *first.segment;
    const ShortId id = object.identity.id;
    const bool overrides = segment.node.clock.owner == id;
    // Where nothing waits for a beat or a bar, no tempo is needed.
    const bool matters =
        std::ranges::any_of(wrong, [](const WrongTempo& one) { return one.segment->isCounted; });
    Finding finding{
        {.severity = matters || first.typedIn != nullptr ? Severity::warning : Severity::note,
         .kind = DiagnosticKind::tempo}};
    finding.message = fmt::format("the music of {} is at {:g} BPM, but {:g} is in force",
                                  object.identity.name, first.tempo, segment.clock().tempo);
    finding.message += first.typedIn != nullptr ? ", since its Override parent is off" : "";
    finding.cure = first.typedIn != nullptr
                       ? "turn on Override parent in its Time Settings"
                       : fmt::format("set its tempo to {:g}{}", first.tempo,
                                     overrides ? "" : ", with Override parent on");
    finding.measurement =
        fmt::format("bar lines are {} off the music by the end of {}",
                    spoken(segment.length() * std::abs(first.tempo / segment.clock().tempo - 1)),
                    segment.node.identity.name);
    finding.weight = 20;
    addEdits(finding.edits,
             std::array{makeEdit(score, {id}, Edit::Field::tempo, Edit::Tempo{first.tempo}),
                        makeEdit(score, {id}, Edit::Field::overrideClock, true)});
    // An override brings the object's own time signature with it.
    if (first.typedIn == nullptr && object.ownClock.beatsPerBar != segment.clock().beatsPerBar) {
        finding.edits.clear();
    }
    std::set<ShortId> ids;
    for (const WrongTempo& one : wrong) {
        ids.insert(one.segment->node.identity.id);
    }
    reportInSegment(inspection, segment, object, "tempo", std::move(finding)).spoils =
        [ids](const Seam& seam) {
            return ids.contains(seam.from) && seam.position.region == Position::Region::bars &&
                   !seam.position.time && !seam.returnsToNone;
        };
}

} // namespace

std::set<ShortId> judgeTempos(Inspection& inspection, std::span<const SegmentView> segments) {
    const Score& score = inspection.score;
    std::vector<WrongTempo> wrong;
    // By the owner of a clock, the tempos that its segments need.
    std::map<ShortId, std::set<long>> needed;
    for (const SegmentView& segment : segments) {
        const bool isTimed =
            score.layers.empty() || segment.node.clock.owner == segment.node.parent;
        if (const std::optional<WrongTempo> found =
                isTimed ? wrongTempoOf(score, segment) : std::nullopt) {
            wrong.push_back(*found);
            needed[segment.node.clock.owner].insert(std::lround(found->tempo));
        } else if (segment.keepsToTempo() || (segment.length().count > 0 &&
                                              isOnGrid(segment.length(), segment.clock().bar()))) {
            needed[segment.node.clock.owner].insert(0);
        }
    }
    std::map<ShortId, std::vector<WrongTempo>> byObject;
    std::set<ShortId> ids;
    for (const WrongTempo& one : wrong) {
        const Node& node = one.segment->node;
        const ShortId shared =
            needed[node.clock.owner].size() == 1 ? node.clock.owner : node.identity.id;
        byObject[one.typedIn != nullptr ? one.typedIn->identity.id : shared].push_back(one);
        ids.insert(node.identity.id);
    }
    for (const auto& [object, list] : byObject) {
        reportTempo(inspection, score.nodes.at(object), list);
    }
    return ids;
}

} // namespace segue

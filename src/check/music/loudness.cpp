// Each segment's loudness among its siblings. The level across one seam says little: a decayed note
// meets a struck one there, and a crescendo a soft start.

#include "base/parallel.hpp"
#include "check/music/segment_view.hpp"
#include "media/output/mix_meter.hpp"
#include "mixer/mixer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace segue {
namespace {

/// Enough to know a segment's loudness by.
constexpr Milliseconds longestMeasured{60'000};

/// `seam` is one at which a playlist leaves the segment, or at which it ends.
std::optional<double> loudnessAt(const Inspection& inspection, const Seam& seam) {
    Timeline whole = playPastSeam(inspection.score, inspection.media, seam, {});
    if (seam.join >= whole.joins.size()) {
        // A cure on trial has moved a cue, so the same join comes later.
        whole = playPastSeam(inspection.score, inspection.media, seam, longestMeasured);
    }
    const std::size_t play = seam.join < whole.joins.size() ? whole.joins[seam.join].from : noIndex;
    if (play == noIndex) {
        return std::nullopt;
    }
    const FrameRange cues = whole.plays.at(play).cues;
    const FrameRange range =
        intersection(cues, {cues.begin, cues.begin + toFrames(longestMeasured, whole.rate)});
    SeamWindow window{.at = range.begin, .range = range, .timeline = std::move(whole)};
    std::erase_if(window.timeline.voices, [&](const Voice& voice) { return voice.play != play; });
    window.parts.resize(window.timeline.voices.size());
    for (Voice& voice : window.timeline.voices) {
        if (inspection.media.info(*voice.media).problem) {
            return std::nullopt;
        }
        // Without its effects, an auxiliary bus would only double the sound.
        voice.sends.clear();
    }
    // R 128 measures in blocks of 400 ms, and its filter needs the treble.
    if (range.length() < window.frames(400) || window.timeline.rate.hertz < 8000) {
        return std::nullopt;
    }
    return inspection.cache.recallLoudness(window, [&] {
        MixMeter meter(window.timeline.rate, MixMeter::Peak::skipped);
        Mixer(window.timeline, inspection.media, {.busEffects = false})
            .stream(range, Mixer::Order::inOrder,
                    [&](FramePos, std::span<const float> stereo) { meter.add(stereo); });
        const std::optional<Decibels> level = meter.result().integrated;
        return level ? std::optional(level->value) : std::nullopt;
    });
}

struct Sibling {
    const Node* node = nullptr;
    double loudness = 0;
    /// Null for a playlist.
    const SegmentView* view = nullptr;

    /// A segment's only track counts as the segment.
    const Node& fader(const Score& score) const {
        const Node* track = view != nullptr && node->children.size() == 1
                                ? score.node(node->children.front())
                                : node;
        return std::abs(sliderOf(*track)) > std::abs(sliderOf(*node)) ? *track : *node;
    }
};

/// By parent.
std::map<ShortId, std::vector<Sibling>> measureSiblings(const Inspection& inspection,
                                                        std::span<const SegmentView> segments) {
    const Score& score = inspection.score;
    std::map<ShortId, const Seam*> leaving;
    for (const Seam& seam : inspection.seams) {
        if (seam.isInPlaylist() || seam.kind == Seam::Kind::end) {
            leaving.try_emplace(seam.from, &seam);
        }
    }
    std::vector<std::optional<double>> levels(segments.size());
    parallelFor(segments.size(), inspection.options.jobs, [&](std::size_t at, int) {
        const auto seam = leaving.find(segments[at].node.identity.id);
        levels[at] = seam != leaving.end() ? loudnessAt(inspection, *seam->second) : std::nullopt;
    });
    std::map<ShortId, std::vector<Sibling>> families;
    std::map<ShortId, std::vector<double>> byPlaylist;
    for (std::size_t at = 0; at < segments.size(); ++at) {
        const Node& node = segments[at].node;
        if (const std::optional<double> level = levels[at]; level && node.parent != 0) {
            families[node.parent].push_back({&node, *level, &segments[at]});
            byPlaylist[node.parent].push_back(*level);
        }
    }
    for (const auto& [id, list] : byPlaylist) {
        if (const Node& parent = score.nodes.at(id); parent.as<Playlist>() && parent.parent != 0) {
            families[parent.parent].push_back({&parent, quantile(list, 0.5)});
        }
    }
    return families;
}

/// The mean dB by which the octave bands of two segments differ, once their levels are matched.
/// A fader moves them all alike, and a drop takes the bass and the drums away.
double timbreDistance(const SegmentView& a, const SegmentView& b) {
    const auto profileOf = [](const SegmentView& segment) {
        Bands sum{};
        for (const auto& step : segment.sound.bands) {
            std::ranges::transform(sum, step, sum.begin(), std::plus{});
        }
        const double total = std::accumulate(sum.begin(), sum.end(), 1e-12);
        std::ranges::for_each(sum,
                              [&](double& band) { band = powerToDecibels(band / total + 1e-3); });
        return sum;
    };
    const Bands first = profileOf(a);
    const Bands second = profileOf(b);
    const double sum =
        std::inner_product(first.begin(), first.end(), second.begin(), 0.0, std::plus{},
                           [](double x, double y) { return std::abs(x - y); });
    return a.sound.bands.empty() || b.sound.bands.empty() ? 99 : sum / bandCount;
}

class FamilyJudge {
public:
    FamilyJudge(Inspection& inspection, const Node& parent, std::span<const Sibling> family)
        : inspection_(inspection), parent_(parent), family_(family) {}

    void judge(const Sibling& one) {
        const Score& score = inspection_.score;
        const Node& fader = one.fader(score);
        const std::vector<double> levels =
            ofOthers(one, [](const Sibling& other) { return other.loudness; });
        const double off = one.loudness - quantile(levels, 0.5);
        inspection_.loudness.push_back(
            {parent_.identity,
             one.node->identity,
             {one.loudness},
             {sliderOf(fader)},
             levels.empty() ? std::nullopt : std::optional(Decibels{off})});
        if (levels.empty()) {
            return;
        }
        const double usual = quantile(
            ofOthers(one, [&](const Sibling& other) { return sliderOf(other.fader(score)); }), 0.5);
        const double set = sliderOf(fader) - usual;
        // Verses and choruses differ by up to about 5 LU. The pieces under a switch are meant to
        // differ.
        const double least = parent_.as<Playlist>() ? 5 : 9;
        if (std::abs(off) >= least && std::abs(sliderOf(fader)) > std::abs(usual) &&
            std::abs(off - set) <= (parent_.as<Playlist>() ? std::abs(off) - 4 : 4)) {
            report(one, fader, off, usual, true);
        } else if (std::abs(off) >= 8 && wasExportedSo(one, levels, off)) {
            report(one, fader, off, sliderOf(fader) - std::round(off * 2) / 2, false);
        }
    }

private:
    std::vector<double> ofOthers(const Sibling& one, const auto& valueOf) const {
        std::vector<double> values;
        for (const Sibling& other : family_) {
            if (&other != &one) {
                values.push_back(valueOf(other));
            }
        }
        return values;
    }

    /// The same sound as siblings that agree, at another level, and in the middle of its playlist.
    bool wasExportedSo(const Sibling& one, const std::vector<double>& levels, double off) const {
        const auto isEntered = [&](const Seam& seam) {
            return seam.kind == Seam::Kind::playlistStep && seam.to == one.node->identity.id;
        };
        const auto hasFader = [&](const Sibling& other) {
            return sliderOf(other.fader(inspection_.score)) !=
                   sliderOf(one.fader(inspection_.score));
        };
        return parent_.as<Playlist>() && one.view->isFollowed &&
               (levels.size() > 1 || (off < 0 && std::ranges::none_of(family_, hasFader))) &&
               quantile(levels, 0.9) - quantile(levels, 0.1) <= 4 &&
               std::ranges::any_of(inspection_.seams, isEntered) &&
               std::ranges::min(ofOthers(one, [&](const Sibling& other) {
                   return timbreDistance(*one.view, *other.view);
               })) <= 2;
    }

    void report(const Sibling& one, const Node& fader, double off, double volume, bool isByFader) {
        const std::string& name = one.node->identity.name;
        const double step = volume - sliderOf(fader);
        Finding finding{
            {.severity = Severity::warning,
             .kind = DiagnosticKind::level,
             .message = fmt::format("{} is {:.0f} dB {} than the rest of {}{}", name, std::abs(off),
                                    off < 0 ? "quieter" : "louder", parent_.identity.name,
                                    isByFader ? ", because of its volume"
                                              : ", and sounds like it otherwise"),
             .cure = fmt::format("{} the volume of {} by {:g} dB", step < 0 ? "lower" : "raise",
                                 fader.identity.name, std::abs(step))}};
        finding.cause = "volume";
        finding.idHasKind = false;
        finding.measurement = fmt::format("{:.1f} LUFS, where its siblings have {:.1f}",
                                          one.loudness, one.loudness - off);
        finding.size = Decibels{std::abs(off)};
        finding.weight = std::abs(off);
        finding.edits = {makeEdit(inspection_.score, {fader.identity.id}, Edit::Field::volume,
                                  Decibels{volume})};
        Cause& cause = inspection_.report(fader.identity, std::move(finding));
        const auto isSide = [id = one.node->identity.id](const Seam& seam) {
            return seam.from == id || seam.to == id || seam.fromTarget == id || seam.toTarget == id;
        };
        cause.spoils = [isSide, parent = parent_.identity.id](const Seam& seam) {
            return seam.owner == parent && seam.isBetweenSegments() && seam.from != seam.to &&
                   seam.from != nothing && seam.to != nothing && isSide(seam);
        };
        cause.explains = [isSide](const Seam& seam, const Fault& fault) {
            return fault.kind == DiagnosticKind::level && isSide(seam);
        };
    }

    Inspection& inspection_;
    const Node& parent_;
    std::span<const Sibling> family_;
};

} // namespace

void judgeLoudness(Inspection& inspection, std::span<const SegmentView> segments) {
    for (const auto& [parent, family] : measureSiblings(inspection, segments)) {
        FamilyJudge judge(inspection, inspection.score.nodes.at(parent), family);
        for (const Sibling& one : family) {
            judge.judge(one);
        }
    }
}

} // namespace segue

#include "sequencer/core/stage.hpp"

#include "base/limits.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

void checkTimelineSize(std::size_t size, std::string_view what) {
    if (size >= limits::voicesPerRender) {
        refuseAtLimit(
            fmt::format("the render would have more than {} {}", limits::voicesPerRender, what), {},
            "render a shorter time, or look for a loop of almost no length");
    }
}

} // namespace

double drawFrom(RandomStream& stream, const Randomized<double>& range) {
    return range.value + stream.between(range.minOffset, range.maxOffset);
}

Milliseconds drawFrom(RandomStream& stream, const Randomized<Milliseconds>& range) {
    return range.value + Milliseconds{stream.between(range.minOffset.count, range.maxOffset.count)};
}

int drawFrom(RandomStream& stream, const Randomized<int>& range) {
    if (range.value == 0 || (range.minOffset == 0 && range.maxOffset == 0)) {
        return range.value;
    }
    const double offset = std::floor(stream.between(range.minOffset, range.maxOffset + 1.0));
    return static_cast<int>(std::clamp(range.value + offset, 1.0, 1e9));
}

void refuseAtLimit(std::string message, const Identity& culprit, std::string cure) {
    throw Error({.kind = DiagnosticKind::limit,
                 .message = std::move(message),
                 .file = culprit.file,
                 .object = culprit.label(),
                 .cure = std::move(cure)});
}

Stage::Stage(const Score& source, MediaCatalog& catalog, Diagnostics& report,
             SequencerOptions chosen)
    : score(source), media(catalog), diagnostics(report), options(std::move(chosen)) {
    timeline.rate = options.rate;
    timeline.isLinear = grid.isLinear();
}

const MediaInfo& Stage::infoOf(const MediaSource& source) {
    const MediaInfo*& info = infos_[&source];
    if (info == nullptr) {
        info = &media.info(source);
    }
    return *info;
}

const MediaSource& Stage::tunedTo(const MediaSource& synth, int key) {
    const MediaSource*& source = tuned_[{&synth, key}];
    if (source == nullptr) {
        auto tuned = std::get<SynthGenerator>(synth.content);
        tuned.hertz = 440 * std::exp2((key - 69) / 12.0);
        source = timeline.own(MediaSource{.name = synth.name, .content = tuned});
    }
    return *source;
}

RandomStream& Stage::stream(ShortId object, Draw purpose) {
    const auto key = streamKey(object, purpose);
    return streams_.try_emplace(key, options.seed, key).first->second;
}

std::optional<std::size_t> Stage::steeredPick(ShortId object, std::size_t count) {
    const auto picks = options.steering.picks.find(object);
    if (picks == options.steering.picks.end() || picks->second.empty() || count == 0) {
        return std::nullopt;
    }
    const auto turn = std::min(steeredPicksUsed_[object]++, picks->second.size() - 1);
    return picks->second[turn] % count;
}

void Stage::mark(Marker::Kind kind, std::string detail, std::string reason, std::size_t join) {
    checkTimelineSize(timeline.markers.size(), "markers");
    timeline.markers.push_back({now, kind, std::move(detail), std::move(reason), join});
}

std::size_t Stage::addJoin(Join join) {
    checkTimelineSize(timeline.joins.size(), "joins");
    join.at = now;
    timeline.joins.push_back(join);
    return timeline.joins.size() - 1;
}

void Stage::noteReturn() {
    if (returns.empty() || returns.back() != now) {
        returns.push_back(now);
    }
}

void Stage::reportApproximated(std::string_view what, const Identity& user) {
    if (!approximated_.emplace(user.id, what).second) {
        return;
    }
    diagnostics.add({.severity = Severity::note,
                     .kind = DiagnosticKind::approximated,
                     .message = fmt::format("approximate: {} follows its settings, but will not "
                                            "sound just as it does in Wwise",
                                            what),
                     .file = user.file,
                     .object = user.label()});
}

void Stage::reportMissing(const Identity& user, ShortId missing) {
    diagnostics.add(
        {.severity = Severity::warning,
         .kind = DiagnosticKind::missingObject,
         .message = fmt::format("it refers to object {}, which is not there and plays as nothing",
                                missing),
         .file = user.file,
         .object = user.label(),
         .cure = "if it should play, include it for this platform or load the bank that holds it"});
}

} // namespace segue

#include "findings/seam.hpp"

#include <fmt/format.h>

namespace segue {

std::string_view nameOf(Seam::Kind kind) {
    constexpr std::array<std::string_view, 13> names{
        "loop-wrap",  "playlist-step", "transition",   "bridge-in", "bridge-out",
        "end",        "stinger",       "track-switch", "clip-edge", "clip-repeat",
        "sound-loop", "sound-step",    "marker"};
    return names.at(static_cast<std::size_t>(kind));
}

std::string describe(const Position& position) {
    constexpr std::array regions{"", "pre-entry", "bar", "exit cue", "post-exit"};
    std::string words = regions.at(static_cast<std::size_t>(position.region));
    if (position.region == Position::Region::bars) {
        words += fmt::format(" {:g}", position.bar);
        words += position.beat == 1 ? "" : fmt::format(" beat {:.4g}", position.beat);
    }
    return position.time ? fmt::format("{} ({})", words, formatTime(*position.time)) : words;
}

std::string describe(const Seam& seam, const Score& score) {
    const auto name = [&](ShortId id) { return id == nothing ? "Nothing" : score.nodeName(id); };
    const std::string place = seam.place.empty() ? "" : " at " + seam.place;
    switch (seam.kind) {
    case Seam::Kind::soundLoop:
    case Seam::Kind::loopWrap:
        return "the loop of " + name(seam.from);
    case Seam::Kind::stinger:
        return fmt::format("stinger {} over {}{}", name(seam.to), name(seam.from), place);
    case Seam::Kind::trackSwitch:
        return fmt::format("a switch of track {} in {}{}", name(seam.owner), name(seam.from),
                           place);
    case Seam::Kind::clipEdge:
    case Seam::Kind::clipRepeat:
        return fmt::format("a clip's {} on track {} in {}{}",
                           seam.kind == Seam::Kind::clipEdge ? "edge" : "repeat", name(seam.owner),
                           name(seam.from), place);
    default:
        return fmt::format("{} > {}{}", name(seam.from), name(seam.to), place);
    }
}

} // namespace segue

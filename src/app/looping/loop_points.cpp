#include "app/looping/loop_points.hpp"

#include "base/diagnostics.hpp"

#include <fmt/format.h>

#include <cmath>

namespace segue {
namespace {

Error badPoints(std::string message, std::string cure, std::vector<std::string> options) {
    return Error({.kind = DiagnosticKind::usage,
                  .message = std::move(message),
                  .cure = std::move(cure),
                  .options = std::move(options)});
}

void requireWithinRecording(const Loop& loop, FramePos end, SampleRate rate) {
    // The last bar may be a rest that the bounce left out.
    const Frames rest = loop.tempo ? toFrames(loop.tempo->bar(), rate) + Frames{1} : Frames{};
    if (loop.range.begin < FramePos{} || loop.range.begin >= end || loop.range.end > end + rest) {
        throw badPoints(fmt::format("frames {} to {} do not lie within the audio, which ends at {}",
                                    loop.range.begin.index, loop.range.end.index, end.index),
                        "choose points inside it", {"begin", "end"});
    }
    if (loop.range.length() < toFrames(shortestLoop, rate)) {
        throw badPoints(
            fmt::format("a loop must end at least {} ms after it begins", shortestLoop.count),
            "move its points apart", {"begin", "end"});
    }
    if (loop.first < FramePos{} || loop.first > loop.range.begin) {
        throw badPoints("the intro must start before the loop", "start it earlier", {"intro-from"});
    }
}

void addMend(Loop& loop, Milliseconds length, SampleRate rate) {
    // More goes from the end than from the start, where the downbeat is.
    const Milliseconds after{std::round(length.count * 0.27)};
    loop.before = toFrames(length - after, rate);
    loop.after = toFrames(after, rate);
    if (length.count < 1 || length.count > 100 ||
        loop.range.length() <= toFrames(length, rate) * 4 + Frames{256}) {
        throw badPoints("a mend takes from 1 to 100 ms, and well under a quarter of the loop",
                        "give it another length", {"join-length"});
    }
}

void addCrossfade(Loop& loop, Milliseconds length, FramePos end, SampleRate rate) {
    loop.after = toFrames(length, rate);
    if (loop.after.count <= 0 || loop.after > loop.range.length()) {
        throw badPoints("a crossfade needs a length, and no more than that of the loop",
                        "give it another length", {"join-length"});
    }
    if (loop.range.end + loop.after > end) {
        throw badPoints(
            fmt::format(
                "a crossfade of {:g} ms needs that much audio after the loop's end, and there "
                "is {:.0f} ms",
                length.count,
                std::floor(toMilliseconds(std::max(end - loop.range.end, Frames{}), rate).count)),
            "end the loop earlier, or choose another join", {"end", "join"});
    }
}

} // namespace

Loop loopAt(const LoopPoints& points, Frames recording, SampleRate rate) {
    const FramePos end = FramePos{} + recording;
    Loop loop{.method = Loop::Method::given,
              .range = {points.begin, points.end.value_or(end)},
              .first = points.introFrom.value_or(points.begin),
              .join = points.join,
              .confidence = 1,
              .tempo = points.tempo};
    requireWithinRecording(loop, end, rate);
    if (loop.join == Loop::Join::bridge) {
        addMend(loop, points.joinLength.value_or(Milliseconds{16}), rate);
    } else if (loop.join == Loop::Join::blend) {
        addCrossfade(loop, points.joinLength.value_or(Milliseconds{20}), end, rate);
    } else if (points.joinLength) {
        throw badPoints("only a mend or a crossfade has a length", "choose one of those", {"join"});
    }
    return loop;
}

LoopPoints pointsOf(const Loop& loop, SampleRate rate) {
    LoopPoints points{.begin = loop.range.begin,
                      .end = loop.range.end,
                      .introFrom = loop.first,
                      .join = loop.join,
                      .tempo = loop.tempo};
    if (loop.first == loop.range.begin) {
        points.introFrom.reset();
    }
    // The finder's joins are whole milliseconds long.
    if (loop.join == Loop::Join::bridge || loop.join == Loop::Join::blend) {
        points.joinLength = {std::round(toMilliseconds(loop.before + loop.after, rate).count)};
    }
    return points;
}

} // namespace segue

#include "media/output/encoded/tags.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

constexpr std::size_t mostChapters = 999;

/// RPG Maker and SDL_mixer read the first pair; vgmstream in Opus, and ZDoom, the second.
std::vector<std::pair<std::string, std::int64_t>> loopTagsOf(const OutputSpec& spec) {
    if (!spec.loop) {
        return {};
    }
    return {{"LOOPSTART", spec.loop->begin.index},
            {"LOOPLENGTH", spec.loop->length().count},
            {"LOOP_START", spec.loop->begin.index},
            {"LOOP_END", spec.loop->end.index}};
}

std::int64_t wholeMilliseconds(FramePos at, SampleRate rate) {
    return nearestFrames(toMilliseconds(at, rate).count).count;
}

/// Most significant first, with `bits` in each of four bytes.
std::string id3Number(std::uint64_t value, unsigned bits) {
    std::string bytes;
    for (unsigned i = 4; i-- > 0;) {
        bytes += static_cast<char>((value >> (bits * i)) & ((1U << bits) - 1));
    }
    return bytes;
}

std::string id3Frame(std::string_view id, const std::string& body) {
    return std::string(id) + id3Number(body.size(), 7) + std::string(2, '\0') + body;
}

} // namespace

std::vector<std::string> vorbisComments(const OutputSpec& spec) {
    std::vector<std::string> comments;
    for (const auto& [name, value] : loopTagsOf(spec)) {
        comments.push_back(fmt::format("{}={}", name, value));
    }
    if (const auto& tempo = spec.tempo) {
        comments.push_back(fmt::format("BPM={:g}", tempo->bpm));
        comments.push_back(
            fmt::format("TIMESIGNATURE={}/{}", tempo->beatsPerBar, tempo->beatValue));
    }
    for (std::size_t i = 0; i < std::min(spec.labels.size(), mostChapters); ++i) {
        const auto ms = wholeMilliseconds(spec.labels[i].at, spec.rate);
        comments.push_back(fmt::format("CHAPTER{:03}={:02}:{:02}:{:02}.{:03}", i + 1,
                                       ms / 3'600'000, ms / 60'000 % 60, ms / 1000 % 60,
                                       ms % 1000));
        comments.push_back(fmt::format("CHAPTER{:03}NAME={}", i + 1, spec.labels[i].text));
    }
    return comments;
}

std::string id3Tag(const OutputSpec& spec) {
    constexpr char utf8 = 3;
    std::string frames;
    for (const auto& [name, value] : loopTagsOf(spec)) {
        frames += id3Frame("TXXX", utf8 + name + '\0' + std::to_string(value));
    }
    if (const auto& tempo = spec.tempo) {
        frames += id3Frame("TBPM", utf8 + fmt::format("{:g}", tempo->bpm));
        frames += id3Frame("TXXX", utf8 + fmt::format("TIMESIGNATURE{}{}/{}", '\0',
                                                      tempo->beatsPerBar, tempo->beatValue));
    }
    const auto& labels = spec.labels;
    for (std::size_t i = 0; i < std::min(labels.size(), mostChapters); ++i) {
        const FramePos end = i + 1 < labels.size() ? labels[i + 1].at : FramePos{} + spec.length;
        const std::string noByteOffsets(8, '\xFF');
        frames += id3Frame("CHAP", std::to_string(i + 1) + '\0' +
                                       id3Number(wholeMilliseconds(labels[i].at, spec.rate), 8) +
                                       id3Number(wholeMilliseconds(end, spec.rate), 8) +
                                       noByteOffsets + id3Frame("TIT2", utf8 + labels[i].text));
    }
    return frames.empty() ? "" : std::string("ID3\4\0\0", 6) + id3Number(frames.size(), 7) + frames;
}

} // namespace segue

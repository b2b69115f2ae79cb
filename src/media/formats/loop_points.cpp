#include "media/formats/loop_points.hpp"

#include "base/text.hpp"
#include "media/formats/bytes.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

void remarkOnLoop(MediaInfo& info, std::string message, const std::string& file) {
    info.remarks.push_back({.severity = Severity::warning,
                            .kind = DiagnosticKind::loopPoints,
                            .message = std::move(message),
                            .file = file,
                            .cure = "set the loop points again"});
}

const Tag* findTag(std::span<const Tag> tags, std::initializer_list<std::string_view> spellings) {
    for (const std::string_view spelling : spellings) {
        for (const Tag& tag : tags) {
            std::string name = toLower(tag.name);
            std::erase_if(name, [](char c) { return c == '_' || c == '-' || c == ' '; });
            if (name == spelling) {
                return &tag;
            }
        }
    }
    return nullptr;
}

/// A whole number counts samples. With a colon or a point it is a time, as SDL_mixer has it.
/// LOOPMS counts milliseconds.
std::optional<double> tagSamples(const Tag& tag, SampleRate tagRate) {
    const std::string_view value = trim(tag.value);
    if (toLower(tag.name).ends_with("ms")) {
        const auto time = parseTime(std::string(value) + "ms");
        return time ? std::optional(time->seconds() * tagRate.hertz) : std::nullopt;
    }
    if (value.find_first_of(":.") == std::string_view::npos) {
        const auto samples = parseNumber(value);
        return samples && *samples >= 0 ? samples : std::nullopt;
    }
    const auto time = parseTime(value);
    return time ? std::optional(time->seconds() * tagRate.hertz) : std::nullopt;
}

} // namespace

void setLoop(MediaInfo& info, FrameRange loop, std::string origin, const std::string& file) {
    const FrameRange inside = intersection(loop, {{}, FramePos{} + info.length});
    info.overlongLoop = loop.end > inside.end ? std::optional(loop) : std::nullopt;
    if (inside.empty()) {
        remarkOnLoop(info,
                     fmt::format("the loop from frame {} to {} ({}) holds none of the {} frames of "
                                 "audio, so it is ignored",
                                 loop.begin.index, loop.end.index, origin, info.length.count),
                     file);
        return;
    }
    if (inside.end != loop.end) {
        remarkOnLoop(info,
                     fmt::format("the loop ({}) ends at frame {}, past the end of the audio, so it "
                                 "is clamped to {}",
                                 origin, loop.end.index, inside.end.index),
                     file);
    }
    info.loop = inside;
    info.loopOrigin = std::move(origin);
}

void remarkOnLoopDirection(MediaInfo& info, const std::string& file) {
    remarkOnLoop(info,
                 "its loop is set to run backwards or back and forth, but is played forwards, as "
                 "games play it",
                 file);
}

void setLoopFromTags(MediaInfo& info, std::span<const Tag> tags, SampleRate tagRate,
                     const std::string& file) {
    std::vector<std::string_view> used;
    const auto read = [&](std::initializer_list<std::string_view> spellings) {
        const Tag* tag = findTag(tags, spellings);
        const auto samples = tag != nullptr ? tagSamples(*tag, tagRate) : std::nullopt;
        if (samples) {
            used.push_back(tag->name);
        } else if (tag != nullptr) {
            remarkOnLoop(info,
                         fmt::format("the {} tag is neither a sample count nor a time, so it is "
                                     "ignored",
                                     tag->name),
                         file);
        }
        return samples;
    };
    const auto frameAt = [&](double samples) {
        return FramePos{} + nearestFrames(samples * info.rate.hertz / tagRate.hertz);
    };

    const std::optional<double> start = read({"loopstart", "loopbegin", "looppoint"});
    const double begin = start ? *start : read({"loopms"}).value_or(0);
    // Taggers write 0 for a length or an end that was left empty.
    const double length = read({"looplength"}).value_or(0);
    const double end = length > 0 ? begin + length : read({"loopend"}).value_or(0);
    if (!used.empty()) {
        setLoop(info, {frameAt(begin), end > 0 ? frameAt(end) : FramePos{} + info.length},
                fmt::format("{} tag{}", fmt::join(used, " and "), used.size() > 1 ? "s" : ""),
                file);
    }
}

Tag parseVorbisComment(std::string_view comment) {
    const std::size_t equals = std::min(comment.find('='), comment.size());
    return {std::string(comment.substr(0, equals)), std::string(bytes::slice(comment, equals + 1))};
}

std::vector<Tag> parseVorbisComments(std::string_view block) {
    const auto next = [&] {
        const std::size_t size = bytes::little<std::uint32_t>(block, 0);
        const std::string_view text = bytes::slice(block, 4, size);
        block = bytes::slice(block, 4 + size);
        return text;
    };
    next();
    auto count = bytes::little<std::uint32_t>(block, 0);
    block = bytes::slice(block, 4);
    std::vector<Tag> tags;
    for (; count > 0 && !block.empty(); --count) {
        tags.push_back(parseVorbisComment(next()));
    }
    return tags;
}

} // namespace segue

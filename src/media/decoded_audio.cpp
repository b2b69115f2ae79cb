#include "media/decoded_audio.hpp"

#include "base/limits.hpp"
#include "media/dc_filter.hpp"
#include "media/open_media.hpp"

#include <fmt/format.h>

#include <bit>

namespace segue {
namespace {

void requirePlayable(const MediaInfo& info, const std::string& file) {
    if (info.problem) {
        throw Error(*info.problem);
    }
    std::string fault;
    if (info.channels < 1 || info.channels > mostMediaChannels) {
        fault = fmt::format("has {} channels, outside the limits of 1 to {}", info.channels,
                            mostMediaChannels);
    } else if (info.rate < limits::lowestRate || info.rate > limits::highestRate) {
        fault = fmt::format("has a sample rate of {} Hz, outside the limits of {} to {}",
                            info.rate.hertz, limits::lowestRate.hertz, limits::highestRate.hertz);
    } else if (info.length < Frames{} || info.length > toFrames(limits::duration, info.rate)) {
        fault = "is longer than the limit of " + formatTime(limits::duration);
    }
    if (!fault.empty()) {
        throw Error({.kind = DiagnosticKind::limit,
                     .message = fault,
                     .file = file,
                     .cure = "export it again"});
    }
}

std::optional<FileStamp> stampOfMedia(const std::string& file) {
    return stampOf(findIgnoringCase(toPath(file)).value_or(""));
}

/// Returns whether there was any sample that sums and filters could not survive.
bool silenceWildSamples(std::span<float> samples) {
    // 120 dB over full scale. Bits are compared, which vectorises and also catches NaN.
    constexpr auto wildest = std::bit_cast<std::int32_t>(0x1p20F);
    std::int32_t found = 0;
    for (float& sample : samples) {
        const auto bits = std::bit_cast<std::int32_t>(sample);
        const std::int32_t wild = (bits & 0x7FFFFFFF) > wildest ? -1 : 0;
        sample = std::bit_cast<float>(bits & ~wild);
        found |= wild;
    }
    return found != 0;
}

} // namespace

DecodedAudio::DecodedAudio(const MediaSource& source, BlockCache& cache, ReadAhead& readAhead,
                           Diagnostics& lateProblems)
    : cache_(cache), readAhead_(readAhead), lateProblems_(lateProblems),
      removesDcOffset_(source.edits.removeDcOffset) {
    const auto* media = std::get_if<MediaFile>(&source.content);
    file_ = media != nullptr ? media->path : source.name;
    try {
        auto decoder = openDecoder(source);
        requirePlayable(decoder->info(), file_);
        if (media != nullptr && decoder->info().length == Frames{}) {
            throw Error({.kind = DiagnosticKind::emptyMedia,
                         .message = "has a header but no audio",
                         .file = file_,
                         .cure = "let a copy or a sync finish, or export it again"});
        }
        info_ = decoder->info();
        decoder_ = std::move(decoder);
        opened_ = media != nullptr ? stampOfMedia(file_) : std::nullopt;
    } catch (const Error& error) {
        info_ = {.channels = 1, .problem = error.diagnostic};
    }
}

std::uint32_t DecodedAudio::channelMask() const {
    // Mono, stereo, 3.0, quad, 5.0, 5.1, 6.1 and 7.1.
    constexpr std::array<std::uint32_t, 8> usual{0x4, 0x3, 0x7, 0x33, 0x37, 0x3F, 0x70F, 0x63F};
    const std::uint32_t stated = decoder_ ? decoder_->channelMask() : 0;
    if (std::popcount(stated) == info_.channels) {
        return stated;
    }
    return info_.channels <= 8 ? usual[info_.channels - 1]
                               : ~0U >> (32 - std::min(info_.channels, 32));
}

void DecodedAudio::read(FramePos from, std::span<float> interleaved) {
    if (interleaved.empty()) {
        return;
    }
    if (!decoder_->isCompressed() && !removesDcOffset_) {
        decode(from, interleaved);
        return;
    }
    const auto blockSamples = static_cast<std::size_t>(decodeBlock.count * info_.channels);
    auto skip = static_cast<std::size_t>(from.index % decodeBlock.count * info_.channels);
    auto index = from.index / decodeBlock.count;
    for (; !interleaved.empty(); ++index) {
        const std::size_t count = std::min(interleaved.size(), blockSamples - skip);
        std::copy_n(block(index).get() + skip, count, interleaved.begin());
        interleaved = interleaved.subspan(count);
        skip = 0;
    }
    if (readAhead_.isRunning() && decodeBlock * index < info_.length &&
        !cache_.holds({this, {index}})) {
        readAhead_.ask({this, {index}}, [this, index] { block(index); });
    }
}

void DecodedAudio::noteIfChanged() const {
    // A sync that only marks the file, or a checkout that makes it writable, spoils nothing.
    const FileStamp now = stampOfMedia(file_).value_or(FileStamp{});
    if (opened_ && (opened_->bytes != now.bytes || opened_->modified != now.modified)) {
        lateProblems_.add({.kind = DiagnosticKind::damagedMedia,
                           .message = "changed while it was being read",
                           .file = file_,
                           .cure = "try again once it has been saved or synced"});
    }
}

BlockCache::Samples DecodedAudio::block(std::int64_t index) {
    const Frames start = decodeBlock * index;
    const auto samples = std::min(decodeBlock, info_.length - start).count * info_.channels;
    return cache_.get({this, {index}}, samples, [&](std::span<float> into) {
        removesDcOffset_ ? decodeWithoutOffset(FramePos{} + start, into)
                         : decode(FramePos{} + start, into);
    });
}

void DecodedAudio::decodeWithoutOffset(FramePos from, std::span<float> interleaved) {
    // In an eighth of a second the filter forgets all but -136 dB, so each block can start anew.
    const Frames enough = decoder_->isCompressed() ? decodeBlock : Frames{info_.rate.hertz / 8};
    const Frames warmUp = std::min(enough, from - FramePos{});
    std::vector<float> before(warmUp.count * info_.channels);
    if (!before.empty()) {
        decode(from - warmUp, before);
    }
    decode(from, interleaved);
    DcFilter filter(info_.rate, info_.channels);
    filter.process(before);
    filter.process(interleaved);
}

void DecodedAudio::decode(FramePos from, std::span<float> interleaved) {
    try {
        decoder_->decode(from, interleaved);
    } catch (const Error& error) {
        std::ranges::fill(interleaved, 0.0F);
        lateProblems_.add(error.diagnostic);
        return;
    }
    if (!decoder_->isIntegerPcm() && silenceWildSamples(interleaved)) {
        lateProblems_.add({.severity = Severity::warning,
                           .kind = DiagnosticKind::damagedMedia,
                           .message = "has samples that are not numbers or are absurdly large, "
                                      "which play as silence",
                           .file = file_,
                           .cure = "export it again"});
    }
}

} // namespace segue

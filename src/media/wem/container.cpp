#include "media/wem/container.hpp"

#include "media/formats/loop_points.hpp"

#include <fmt/format.h>

namespace segue::wem {

Container::Container(const FileRegion& wem, std::uint64_t fileOffset)
    : file(toUtf8(wem.path())), fileOffset_(fileOffset) {
    findChunks(wem);
    format_ = chunk("fmt ").body.bytes(0, 256);
    ByteReader in = formatAt(0);
    codec = in.u16();
    channels = in.u16();
    if (channels < 1 || channels > 255) {
        in.fail(fmt::format("it has {} channels", channels));
    }
    rate = {in.i32()};
    in.skip(4);
    blockBytes = in.u16();
    in.skip(2);
    if (in.remaining() >= 8) {
        // A channel count, a kind of layout and the speakers; in old files, only the speakers.
        constexpr unsigned standardLayout = 1;
        constexpr unsigned ambisonicLayout = 2;
        const std::uint32_t layout = formatAt(0x14).u32();
        const bool isPacked = (layout & 0xFFU) == static_cast<unsigned>(channels);
        isAmbisonic = isPacked && (layout >> 8 & 0xFU) == ambisonicLayout;
        channelMask = !isPacked                                ? layout
                      : (layout >> 8 & 0xFU) == standardLayout ? layout >> 12
                                                               : 0;
    }
}

/// Unlike in a WAV, no pad byte follows a chunk of odd size.
void Container::findChunks(const FileRegion& wem) {
    constexpr int mostChunks = 64;
    const std::string start = wem.bytes(0, 12);
    order = start.starts_with("RIFX") ? ByteOrder::big : ByteOrder::little;
    if ((!start.starts_with("RIFF") && order != ByteOrder::big) || start.size() < 12) {
        throwDamage(file, fileOffset_, "a .wem starts with RIFF, and this does not");
    }
    std::uint64_t at = start.size();
    for (int i = 0; i < mostChunks && at + 8 <= wem.size(); ++i) {
        const std::string head = wem.bytes(at, 8);
        ByteReader in(head, file, fileOffset_ + at, order);
        const std::string id(in.take(4));
        const std::uint64_t size = in.u32();
        at += head.size();
        if (id == "data" && size > wem.size() - at) {
            const std::string what =
                fmt::format("{} bytes, of which only {} are there", size, wem.size() - at);
            if (fileOffset_ > 0) {
                in.fail("the audio has " + what);
            }
            throw Error(
                {.kind = DiagnosticKind::missingMedia,
                 .message = "is the prefetch of a stream, or was cut off: its audio has " + what,
                 .file = file,
                 .cure = "use the whole streamed .wem, or let a sync finish"});
        }
        chunks_.try_emplace(id, Chunk{wem.part(at, size), in.offset()});
        at += size;
    }
}

const Chunk& Container::chunk(const std::string& id) const {
    const auto found = chunks_.find(id);
    if (found == chunks_.end()) {
        throwDamage(file, fileOffset_, fmt::format("the .wem has no \"{}\" chunk", id));
    }
    return found->second;
}

ByteReader Container::formatAt(std::size_t offset) const {
    ByteReader in(format_, file, chunk("fmt ").fileOffset, order);
    in.skip(offset);
    return in;
}

std::string Container::bytes(const Chunk& from, std::uint64_t offset, std::uint64_t size) const {
    std::string result = from.body.bytes(offset, size);
    if (result.size() < size) {
        throwDamage(file, from.fileOffset + offset,
                    fmt::format("{} bytes are needed where {} remain", size, result.size()));
    }
    return result;
}

MediaInfo Container::infoFor(Frames length) const {
    constexpr std::size_t oneLoopBytes = 60;
    MediaInfo info{.rate = rate, .channels = channels, .length = length};
    const auto sampler = chunks_.find("smpl");
    if (sampler == chunks_.end() || sampler->second.body.size() < oneLoopBytes) {
        return info;
    }
    const std::string loops = bytes(sampler->second, 0, oneLoopBytes);
    ByteReader in(loops, file, sampler->second.fileOffset, order);
    in.skip(28);
    const bool hasLoop = in.u32() > 0;
    in.skip(12);
    const FramePos first{in.u32()};
    const FramePos last{in.u32()};
    if (hasLoop && last.index > 0) {
        setLoop(info, {first, last + Frames{1}}, "smpl chunk", file);
    }
    return info;
}

} // namespace segue::wem

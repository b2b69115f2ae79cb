#pragma once

#include "base/byte_reader.hpp"
#include "media/decoder.hpp"
#include "media/file_region.hpp"

#include <map>

namespace segue::wem {

struct Chunk {
    FileRegion body;
    /// Of the body, in the file that the user knows.
    std::uint64_t fileOffset = 0;
};

/// A .wem, divided into its chunks. Every failure throws Error with the file and the offset.
class Container {
public:
    Container(const FileRegion& wem, std::uint64_t fileOffset);

    std::string file;
    ByteOrder order = ByteOrder::little;
    unsigned codec = 0;
    int channels = 0;
    SampleRate rate;
    unsigned blockBytes = 0;
    std::uint32_t channelMask = 0;
    bool isAmbisonic = false;

    const Chunk& chunk(const std::string& id) const;
    /// The format chunk from `offset` on, where each codec has its own fields.
    ByteReader formatAt(std::size_t offset) const;
    /// Exactly those bytes of a chunk.
    std::string bytes(const Chunk& from, std::uint64_t offset, std::uint64_t size) const;
    /// With the loop points, if there are any.
    MediaInfo infoFor(Frames length) const;

private:
    void findChunks(const FileRegion& wem);

    std::uint64_t fileOffset_;
    std::map<std::string, Chunk> chunks_;
    std::string format_;
};

/// What the codecs that need decoding have in common.
class WemDecoder : public Decoder {
public:
    WemDecoder(Container container, Frames length)
        : Decoder(container.infoFor(length)), wem(std::move(container)), data(wem.chunk("data")) {}

    std::uint32_t channelMask() const override { return wem.channelMask; }

protected:
    /// The frames that `interleaved` has room for.
    FrameRange rangeOf(FramePos from, std::span<const float> interleaved) const {
        return {from, from + Frames{std::ssize(interleaved) / wem.channels}};
    }

    const Container wem;
    const Chunk data;
};

std::unique_ptr<Decoder> openPcm(const Container& wem);
std::unique_ptr<Decoder> openImaAdpcm(const Container& wem);
std::unique_ptr<Decoder> openPtAdpcm(const Container& wem);
std::unique_ptr<Decoder> openVorbis(const Container& wem);

/// How Opus packets are told apart, by codec number.
enum class OpusFraming { nintendo = 0x3039, ogg = 0x3040, table = 0x3041 };
std::unique_ptr<Decoder> openOpus(Container wem, OpusFraming framing);

} // namespace segue::wem

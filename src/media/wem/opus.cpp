// Wwise's three ways to tell Opus packets apart.
#include "media/formats/opus_decoder.hpp"
#include "media/wem/container.hpp"

#include <fmt/format.h>

namespace segue::wem {
namespace {

/// Wwise stores only the family.
OpusLayout impliedLayout(const Container& wem, int family) {
    const auto layout = standardOpusLayout(wem.channels, family);
    if (!layout) {
        wem.formatAt(2).fail(
            fmt::format("Opus mapping {} does not suit {} channels", family, wem.channels));
    }
    return *layout;
}

OpusStream readTabledOpus(const Container& wem, ByteReader data) {
    OpusStream stream;
    ByteReader format = wem.formatAt(0x1C);
    const std::uint64_t count = format.u32();
    stream.preSkip = {format.u16()};
    format.skip(1);
    stream.layout = impliedLayout(wem, format.u8());
    const Chunk& seek = wem.chunk("seek");
    const std::string table = wem.bytes(seek, 0, count * 2);
    for (ByteReader sizes(table, wem.file, seek.fileOffset, wem.order); sizes.remaining() > 0;) {
        stream.packets.emplace_back(data.take(sizes.u16()));
    }
    return stream;
}

OpusStream readNintendoOpus(const Container& wem, ByteReader data) {
    OpusStream stream{.layout = impliedLayout(wem, 0), .preSkip = {120}};
    data.skip(wem.formatAt(0x24).u32());
    const std::uint64_t offset = data.offset();
    ByteReader in(data.take(data.remaining()), wem.file, offset, ByteOrder::big);
    while (in.remaining() > 0) {
        const std::uint32_t size = in.u32();
        in.skip(4); // The range coder's final state.
        stream.packets.emplace_back(in.take(size));
    }
    return stream;
}

class OpusWem final : public OpusPacketDecoder {
public:
    OpusWem(Container wem, Frames length, OpusFraming framing)
        : OpusPacketDecoder(wem.infoFor(length)), wem_(std::move(wem)), data_(wem_.chunk("data")),
          framing_(framing) {}

    std::uint32_t channelMask() const override { return wem_.channelMask; }

private:
    OpusStream readPackets() const override {
        if (framing_ == OpusFraming::ogg) {
            auto opus = readOggOpus(data_.body);
            if (!opus) {
                fail("the audio is not Ogg Opus");
            }
            return std::move(opus->stream);
        }
        const std::string bytes = wem_.bytes(data_, 0, data_.body.size());
        const ByteReader in(bytes, wem_.file, data_.fileOffset, wem_.order);
        return framing_ == OpusFraming::table ? readTabledOpus(wem_, in)
                                              : readNintendoOpus(wem_, in);
    }

    [[noreturn]] void fail(std::string_view what) const override {
        throwDamage(wem_.file, data_.fileOffset, what);
    }

    Container wem_;
    Chunk data_;
    OpusFraming framing_;
};

} // namespace

std::unique_ptr<Decoder> openOpus(Container wem, OpusFraming framing) {
    Frames length{wem.formatAt(0x18).u32()};
    if (framing != OpusFraming::table && wem.rate.hertz > 0) {
        length = {length.count * opusRate.hertz / wem.rate.hertz};
    }
    wem.rate = opusRate;
    return std::make_unique<OpusWem>(std::move(wem), length, framing);
}

} // namespace segue::wem

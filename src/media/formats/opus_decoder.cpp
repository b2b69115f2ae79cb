#include "media/formats/opus_decoder.hpp"

#include "media/formats/vorbis_order.hpp"

#include <fmt/format.h>
#include <opus_multistream.h>

namespace segue {
namespace {

constexpr int longestOpusPacket = 5760;
constexpr std::size_t packetsPerCheckpoint = 250;

OpusMSDecoder* decoderIn(std::vector<std::byte>& state) {
    return reinterpret_cast<OpusMSDecoder*>(state.data());
}

} // namespace

void OpusPacketDecoder::decode(FramePos from, std::span<float> interleaved) {
    const std::scoped_lock lock(mutex_);
    if (checkpoints_.empty()) {
        load();
    }
    const int channels = info_.channels;
    const FrameRange wanted{from, from + Frames{std::ssize(interleaved) / channels}};
    const Checkpoint& kept = *std::prev(
        std::ranges::upper_bound(checkpoints_, from, std::less{}, &Checkpoint::position));
    Checkpoint at = latest_.position <= from && latest_.packet > kept.packet ? latest_ : kept;
    std::vector<float> pcm(static_cast<std::size_t>(longestOpusPacket) * channels);
    while (at.position < wanted.end) {
        if (at.packet == checkpoints_.size() * packetsPerCheckpoint) {
            checkpoints_.push_back(at);
        }
        if (wanted.end - at.position <= Frames{longestOpusPacket}) {
            latest_ = at;
        }
        const FramePos start = at.position;
        decodePacket(at, pcm);
        if (const FrameRange part = intersection(wanted, {start, at.position}); !part.empty()) {
            std::copy_n(pcm.begin() + (part.begin - start).count * channels,
                        part.length().count * channels,
                        interleaved.begin() + (part.begin - from).count * channels);
        }
    }
}

void OpusPacketDecoder::load() {
    OpusStream stream = readPackets();
    const OpusLayout& layout = stream.layout;
    const int channels = info_.channels;
    if (std::ssize(layout.mapping) != channels) {
        fail("the Opus header has another number of channels");
    }
    std::vector<unsigned char> mapping = layout.mapping;
    for (int channel = 0; channel < channels && !layout.isDiscrete; ++channel) {
        mapping[channel] = layout.mapping[vorbisChannelOf(channel, channels)];
    }
    Checkpoint start{.position = {-stream.preSkip.count * info_.rate.hertz / opusRate.hertz}};
    start.state.resize(opus_multistream_decoder_get_size(layout.streams, layout.coupledStreams));
    if (start.state.empty() ||
        opus_multistream_decoder_init(decoderIn(start.state), info_.rate.hertz, channels,
                                      layout.streams, layout.coupledStreams,
                                      mapping.data()) != OPUS_OK) {
        fail("the Opus header's channel mapping is not valid");
    }
    opus_multistream_decoder_ctl(decoderIn(start.state), OPUS_SET_GAIN(stream.gain));
    packets_ = std::move(stream.packets);
    checkpoints_.push_back(std::move(start));
}

void OpusPacketDecoder::decodePacket(Checkpoint& at, std::span<float> pcm) const {
    const std::string_view packet =
        at.packet < packets_.size() ? packets_[at.packet] : std::string_view();
    const int frames =
        packet.empty()
            ? 0
            : opus_multistream_decode_float(
                  decoderIn(at.state), reinterpret_cast<const unsigned char*>(packet.data()),
                  static_cast<int>(packet.size()), pcm.data(), longestOpusPacket, 0);
    if (frames <= 0) {
        fail(fmt::format("Opus packet {} is missing or cannot be decoded", at.packet));
    }
    at.position += Frames{frames};
    ++at.packet;
}

} // namespace segue

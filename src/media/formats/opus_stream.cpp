#include "media/formats/opus_stream.hpp"

#include "media/formats/bytes.hpp"
#include "media/formats/ogg_reader.hpp"

#include <opus_multistream.h>

namespace segue {
namespace {

std::optional<OggOpus> parseOpusHead(std::string_view head) {
    constexpr std::size_t mappingOffset = 21;
    constexpr int projectedAmbisonics = 3;
    const std::size_t channels = bytes::at(head, 9);
    const int family = bytes::at(head, 18);
    const std::string_view mapping = bytes::slice(head, mappingOffset, channels);
    const auto layout = family == 0 ? standardOpusLayout(static_cast<int>(channels), family)
                                    : OpusLayout{bytes::at(head, 19),
                                                 bytes::at(head, 20),
                                                 {mapping.begin(), mapping.end()},
                                                 family != 1};
    if (!head.starts_with("OpusHead") || family == projectedAmbisonics || !layout ||
        layout->mapping.size() != channels) {
        return std::nullopt;
    }
    return OggOpus{.stream = {*layout,
                              {bytes::little<std::uint16_t>(head, 10)},
                              bytes::little<std::int16_t>(head, 16)},
                   .originalRate = {bytes::little<std::int32_t>(head, 12)}};
}

/// Gathers the packets of one stream.
class OpusPages {
public:
    explicit OpusPages(ogg_page& first) { ogg_stream_init(&stream_, ogg_page_serialno(&first)); }
    ~OpusPages() { ogg_stream_clear(&stream_); }
    OpusPages(const OpusPages&) = delete;
    OpusPages& operator=(const OpusPages&) = delete;

    /// Returns whether more of the stream can follow.
    bool add(ogg_page& page) {
        if (ogg_stream_pagein(&stream_, &page) != 0) {
            return true;
        }
        ogg_packet packet{};
        for (int found = 0; (found = ogg_stream_packetout(&stream_, &packet)) != 0;) {
            if (found < 0 || !addPacket(packet)) {
                return false;
            }
        }
        // A page's position tells where a stream that was cut out of a longer one starts, and
        // how much of the last packets is padding.
        if (const Frames position{ogg_page_granulepos(&page)};
            opus && decodable_ > Frames{} && position >= Frames{}) {
            origin_ = origin_.value_or(std::max(position - decodable_, Frames{}));
            const Frames end = std::clamp(position - *origin_, Frames{}, decodable_);
            opus->length = std::max(end - opus->stream.preSkip, Frames{});
        }
        if (opus) {
            opus->isWhole = ogg_page_eos(&page) != 0;
        }
        return ogg_page_eos(&page) == 0;
    }

    std::optional<OggOpus> opus;

private:
    bool addPacket(const ogg_packet& packet) {
        std::string text(packet.packet, packet.packet + packet.bytes);
        if (!opus) {
            opus = parseOpusHead(text);
            return opus.has_value();
        }
        if (packet.packetno == 1) {
            opus->comments = bytes::slice(text, 8);
            return true;
        }
        const int frames = opus_packet_get_nb_samples(
            packet.packet, static_cast<opus_int32>(packet.bytes), opusRate.hertz);
        decodable_.count += std::max(frames, 0);
        opus->stream.packets.push_back(std::move(text));
        return frames > 0;
    }

    ogg_stream_state stream_{};
    Frames decodable_;
    std::optional<Frames> origin_;
};

} // namespace

std::optional<OpusLayout> standardOpusLayout(int channels, int family) {
    OpusLayout layout{.mapping = std::vector<unsigned char>(channels), .isDiscrete = family == 255};
    OpusMSEncoder* encoder = opus_multistream_surround_encoder_create(
        opusRate.hertz, channels, family, &layout.streams, &layout.coupledStreams,
        layout.mapping.data(), OPUS_APPLICATION_AUDIO, nullptr);
    if (encoder == nullptr) {
        return std::nullopt;
    }
    opus_multistream_encoder_destroy(encoder);
    return layout;
}

std::optional<OggOpus> readOggOpus(const FileRegion& file) {
    OggReader reader(file);
    ogg_page* page = reader.nextPage();
    while (page != nullptr && !startsWith(*page, "OpusHead")) {
        page = reader.nextPage();
    }
    if (page == nullptr) {
        return std::nullopt;
    }
    OpusPages pages(*page);
    while (page != nullptr && pages.add(*page)) {
        page = reader.nextPage();
    }
    if (pages.opus && pages.opus->isWhole) {
        page = reader.nextPage();
        pages.opus->isChained = page != nullptr && ogg_page_bos(page) != 0;
    }
    return std::move(pages.opus);
}

} // namespace segue

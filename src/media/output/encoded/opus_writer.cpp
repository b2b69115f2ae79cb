#include "media/formats/bytes.hpp"
#include "media/formats/opus_stream.hpp"
#include "media/output/encoded/encoded_writer.hpp"
#include "media/output/encoded/encoding_writer.hpp"
#include "media/output/encoded/ogg_pages.hpp"
#include "media/output/encoded/tags.hpp"

#include <opus.h>

namespace segue {
namespace {

/// Laid out as RFC 7845 says.
class OpusWriter final : public EncodingWriter {
public:
    explicit OpusWriter(const OutputSpec& output)
        : EncodingWriter(output), pages_(spec(), file()), pending_(spec().before) {
        if (spec().rate != opusRate) {
            throw cannotEncode("Opus is always at 48000 Hz",
                               "choose that rate, or another kind of file");
        }
        check(encoder_ != nullptr);
        opus_int32 lookAhead = 0;
        opus_encoder_ctl(encoder_.get(), OPUS_SET_BITRATE(256'000));
        opus_encoder_ctl(encoder_.get(), OPUS_GET_LOOKAHEAD(&lookAhead));
        const auto preSkip = lookAhead + static_cast<std::int64_t>(spec().before.size() / 2);
        lastGranule_ = preSkip + spec().length.count;

        // Version 1, two channels; then no gain and the plain stereo mapping.
        addHeader("OpusHead\1\2" + bytes::littleEndian<2>(preSkip) +
                  bytes::littleEndian<4>(opusRate.hertz) + std::string(3, '\0'));
        const auto withSize = [](const std::string& text) {
            return bytes::littleEndian<4>(text.size()) + text;
        };
        const auto comments = vorbisComments(spec());
        auto tags = "OpusTags" + withSize("Segue") + bytes::littleEndian<4>(comments.size());
        for (const std::string& comment : comments) {
            tags += withSize(comment);
        }
        addHeader(tags);
    }

private:
    void encode(std::span<const float> stereo) override {
        pending_.insert(pending_.end(), stereo.begin(), stereo.end());
        std::size_t used = 0;
        for (; pending_.size() - used >= 2 * packetFrames && granule_ < lastGranule_;
             used += 2 * packetFrames) {
            encodePacket(&pending_[used]);
        }
        pending_.erase(pending_.begin(), pending_.begin() + static_cast<std::ptrdiff_t>(used));
    }

    void drain() override {
        encode(spec().after);
        const std::vector<float> zeros(2 * packetFrames);
        while (granule_ < lastGranule_) {
            encode(zeros);
        }
        pages_.flush();
    }

    static constexpr std::size_t packetFrames = 960;

    void addPacket(unsigned char* bytes, std::size_t size) {
        ogg_packet packet{.packet = bytes,
                          .bytes = static_cast<long>(size),
                          .e_o_s = granule_ == lastGranule_ ? 1 : 0,
                          .granulepos = granule_};
        pages_.add(packet);
    }

    void addHeader(std::string bytes) {
        addPacket(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size());
        pages_.flush();
    }

    void encodePacket(const float* stereo) {
        std::array<unsigned char, 4000> bytes{};
        const int size =
            opus_encode_float(encoder_.get(), stereo, packetFrames, bytes.data(), bytes.size());
        check(size > 0);
        // A last granule that falls short of the packet tells the decoder to trim the rest.
        granule_ = std::min(granule_ + std::int64_t{packetFrames}, lastGranule_);
        addPacket(bytes.data(), size);
    }

    void check(bool succeeded) const {
        if (!succeeded) {
            throw cannotEncode("the Opus encoder failed", "write a WAV instead");
        }
    }

    OggPages pages_;
    std::unique_ptr<OpusEncoder, void (*)(OpusEncoder*)> encoder_{
        opus_encoder_create(opusRate.hertz, 2, OPUS_APPLICATION_AUDIO, nullptr),
        opus_encoder_destroy};
    std::vector<float> pending_;
    std::int64_t granule_ = 0;
    std::int64_t lastGranule_ = 0;
};

} // namespace

std::unique_ptr<AudioWriter> createOpusWriter(const OutputSpec& spec) {
    return std::make_unique<OpusWriter>(spec);
}

} // namespace segue

#include "media/output/encoded/encoded_writer.hpp"
#include "media/output/encoded/encoding_writer.hpp"
#include "media/output/encoded/ogg_pages.hpp"
#include "media/output/encoded/tags.hpp"

#include <fmt/format.h>
#include <vorbis/vorbisenc.h>

namespace segue {
namespace {

/// libvorbis's state, freed however far its set-up got.
struct VorbisAnalysis {
    VorbisAnalysis() {
        vorbis_info_init(&info);
        vorbis_comment_init(&comments);
    }
    ~VorbisAnalysis() {
        vorbis_block_clear(&block);
        vorbis_dsp_clear(&dsp);
        vorbis_comment_clear(&comments);
        vorbis_info_clear(&info);
    }
    VorbisAnalysis(const VorbisAnalysis&) = delete;
    VorbisAnalysis& operator=(const VorbisAnalysis&) = delete;

    vorbis_info info{};
    vorbis_comment comments{};
    vorbis_dsp_state dsp{};
    vorbis_block block{};
};

class VorbisWriter final : public EncodingWriter {
public:
    explicit VorbisWriter(const OutputSpec& output)
        : EncodingWriter(output), pages_(spec(), file()) {
        // About 220 kbit/s: the codec's noise differs on the two sides of a loop's wrap.
        constexpr float quality = 0.7F;
        if (vorbis_encode_init_vbr(&state_.info, 2, spec().rate.hertz, quality) != 0) {
            throw cannotEncode(fmt::format("Vorbis cannot hold {} Hz", spec().rate.hertz),
                               "choose a rate of 48000");
        }
        for (const std::string& comment : vorbisComments(spec())) {
            vorbis_comment_add(&state_.comments, comment.c_str());
        }
        vorbis_analysis_init(&state_.dsp, &state_.info);
        vorbis_block_init(&state_.dsp, &state_.block);
        std::array<ogg_packet, 3> headers{};
        vorbis_analysis_headerout(&state_.dsp, &state_.comments, headers.data(), &headers[1],
                                  &headers[2]);
        for (ogg_packet& header : headers) {
            pages_.add(header);
        }
        pages_.flush();
    }

private:
    /// What libvorbis guesses beyond each end depends on how much it is given at once, so that
    /// must not depend on the caller's blocks.
    void encode(std::span<const float> stereo) override {
        for (std::size_t i = 0; i < stereo.size(); i += 2) {
            if (filled_ == 0) {
                channels_ = vorbis_analysis_buffer(&state_.dsp, chunk);
            }
            channels_[0][filled_] = stereo[i];
            channels_[1][filled_] = stereo[i + 1];
            if (++filled_ == chunk) {
                submit();
            }
        }
    }

    void drain() override {
        if (filled_ > 0) {
            submit();
        }
        // No frames at all is how libvorbis is told the end.
        submit();
        pages_.flush();
    }

    static constexpr int chunk = 4096;

    void submit() {
        vorbis_analysis_wrote(&state_.dsp, filled_);
        filled_ = 0;
        while (vorbis_analysis_blockout(&state_.dsp, &state_.block) == 1) {
            vorbis_analysis(&state_.block, nullptr);
            vorbis_bitrate_addblock(&state_.block);
            for (ogg_packet packet; vorbis_bitrate_flushpacket(&state_.dsp, &packet) == 1;) {
                pages_.add(packet);
                // In a file of one page, decoders could not tell which end is to be trimmed.
                if (packet.packetno == 4) {
                    pages_.flush();
                }
            }
        }
    }

    OggPages pages_;
    VorbisAnalysis state_;
    float** channels_ = nullptr;
    int filled_ = 0;
};

} // namespace

std::unique_ptr<AudioWriter> createVorbisWriter(const OutputSpec& spec) {
    return std::make_unique<VorbisWriter>(spec);
}

} // namespace segue

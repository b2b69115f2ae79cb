#include "media/output/encoded/encoded_writer.hpp"
#include "media/output/encoded/encoding_writer.hpp"
#include "media/output/encoded/tags.hpp"

#include <FLAC/metadata.h>
#include <FLAC/stream_encoder.h>

#include <cmath>

namespace segue {
namespace {

// libFLAC itself, because libsndfile writes only a fixed set of tags.
class FlacWriter final : public EncodingWriter {
public:
    explicit FlacWriter(const OutputSpec& output)
        : EncodingWriter(output), cursor_(file()),
          bits_(spec().format == SampleFormat::s16 ? 16 : 24) {
        if (spec().format == SampleFormat::f32) {
            throw cannotEncode("FLAC cannot hold float samples",
                               "choose the format s24, or write a WAV");
        }
        check(comments_ && encoder_);
        for (std::string& comment : vorbisComments(spec())) {
            // It refuses a name that is not UTF-8, which then stays out of the tags.
            FLAC__metadata_object_vorbiscomment_append_comment(
                comments_.get(),
                {static_cast<FLAC__uint32>(comment.size()),
                 reinterpret_cast<FLAC__byte*>(comment.data())},
                true);
        }
        FLAC__StreamEncoder* encoder = encoder_.get();
        FLAC__StreamMetadata* metadata = comments_.get();
        FLAC__stream_encoder_set_channels(encoder, 2);
        FLAC__stream_encoder_set_bits_per_sample(encoder, bits_);
        FLAC__stream_encoder_set_sample_rate(encoder, spec().rate.hertz);
        FLAC__stream_encoder_set_streamable_subset(encoder, false);
        FLAC__stream_encoder_set_total_samples_estimate(encoder, spec().length.count);
        FLAC__stream_encoder_set_metadata(encoder, &metadata, 1);
        check(FLAC__stream_encoder_init_stream(encoder, write, seek, tell, nullptr, &cursor_) ==
              FLAC__STREAM_ENCODER_INIT_STATUS_OK);
    }

private:
    void encode(std::span<const float> stereo) override {
        const float scale = std::ldexp(1.0F, bits_ - 1);
        integers_.resize(stereo.size());
        std::ranges::transform(stereo, integers_.begin(), [scale](float sample) {
            return static_cast<FLAC__int32>(std::lrint(std::min(sample * scale, scale - 1)));
        });
        check(FLAC__stream_encoder_process_interleaved(encoder_.get(), integers_.data(),
                                                       integers_.size() / 2) != 0);
    }

    void drain() override { check(FLAC__stream_encoder_finish(encoder_.get()) != 0); }

    static FLAC__StreamEncoderWriteStatus write(const FLAC__StreamEncoder*, const FLAC__byte* bytes,
                                                std::size_t count, std::uint32_t, std::uint32_t,
                                                void* cursor) {
        return static_cast<OutputCursor*>(cursor)->write(bytes, count)
                   ? FLAC__STREAM_ENCODER_WRITE_STATUS_OK
                   : FLAC__STREAM_ENCODER_WRITE_STATUS_FATAL_ERROR;
    }

    static FLAC__StreamEncoderSeekStatus seek(const FLAC__StreamEncoder*, FLAC__uint64 position,
                                              void* cursor) {
        static_cast<OutputCursor*>(cursor)->position = position;
        return FLAC__STREAM_ENCODER_SEEK_STATUS_OK;
    }

    static FLAC__StreamEncoderTellStatus tell(const FLAC__StreamEncoder*, FLAC__uint64* position,
                                              void* cursor) {
        *position = static_cast<OutputCursor*>(cursor)->position;
        return FLAC__STREAM_ENCODER_TELL_STATUS_OK;
    }

    void check(bool succeeded) const {
        cursor_.rethrow();
        if (!succeeded) {
            throw cannotEncode("the FLAC encoder failed", "write a WAV instead");
        }
    }

    OutputCursor cursor_;
    int bits_;
    std::unique_ptr<FLAC__StreamMetadata, void (*)(FLAC__StreamMetadata*)> comments_{
        FLAC__metadata_object_new(FLAC__METADATA_TYPE_VORBIS_COMMENT),
        FLAC__metadata_object_delete};
    std::unique_ptr<FLAC__StreamEncoder, void (*)(FLAC__StreamEncoder*)> encoder_{
        FLAC__stream_encoder_new(), FLAC__stream_encoder_delete};
    std::vector<FLAC__int32> integers_;
};

} // namespace

std::unique_ptr<AudioWriter> createFlacWriter(const OutputSpec& spec) {
    return std::make_unique<FlacWriter>(spec);
}

} // namespace segue

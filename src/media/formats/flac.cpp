#include "media/formats/formats.hpp"
#include "media/formats/loop_points.hpp"

#include <FLAC/stream_decoder.h>

#include <cmath>
#include <utility>

// libFLAC itself, because libsndfile reads only 8, 16 and 24 bits, and none from an Ogg file.

namespace segue {
namespace {

/// One pass of libFLAC over a stream, with its headers read.
class FlacStream {
public:
    /// It reads `inMemory` unless that is empty.
    FlacStream(const FileRegion& file, std::string_view inMemory)
        : file_(file), inMemory_(inMemory) {
        FLAC__stream_decoder_set_metadata_respond(handle(), FLAC__METADATA_TYPE_VORBIS_COMMENT);
        FLAC__stream_decoder_init_stream(handle(), read, seek, tell, length, isAtEnd, takeFrame,
                                         takeHeader, takeError, this);
        if (FLAC__stream_decoder_process_until_end_of_metadata(handle()) == 0 ||
            info.channels == 0) {
            throw file.damaged("its FLAC headers cannot be read");
        }
    }

    Frames countFrames() {
        FLAC__stream_decoder_process_until_end_of_stream(handle());
        return decoded_;
    }

    void decode(FramePos from, std::span<float> interleaved) {
        wanted_ = interleaved;
        bool goesOn =
            from.index == 0 || FLAC__stream_decoder_seek_absolute(handle(), from.index) != 0;
        while (goesOn && !wanted_.empty()) {
            goesOn = FLAC__stream_decoder_process_single(handle()) != 0 &&
                     FLAC__stream_decoder_get_state(handle()) != FLAC__STREAM_DECODER_END_OF_STREAM;
        }
        if (changesFormat_) {
            throw unsupportedFormat(file_, "a FLAC that changes its rate or its channels midway");
        }
        if (!wanted_.empty() || isDamaged_) {
            throw file_.damaged("part of it cannot be decoded");
        }
    }

    /// Its length is 0 if the encoder wrote to a pipe, and could not go back to state it.
    MediaInfo info;
    std::vector<Tag> tags;

private:
    using Library = const FLAC__StreamDecoder*;

    FLAC__StreamDecoder* handle() const { return handle_.get(); }
    std::uint64_t size() const { return inMemory_.empty() ? file_.size() : inMemory_.size(); }
    static FlacStream& self(void* user) { return *static_cast<FlacStream*>(user); }

    static FLAC__StreamDecoderReadStatus read(Library, FLAC__byte* into, std::size_t* count,
                                              void* user) {
        FlacStream& stream = self(user);
        const std::uint64_t at = std::min(stream.position_, stream.size());
        stream.cursor_.seek(static_cast<std::int64_t>(at), SEEK_SET);
        *count = stream.inMemory_.empty()
                     ? stream.cursor_.read(into, *count)
                     : stream.inMemory_.copy(reinterpret_cast<char*>(into), *count, at);
        stream.position_ += *count;
        return *count > 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                          : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
    }
    static FLAC__StreamDecoderSeekStatus seek(Library, FLAC__uint64 position, void* user) {
        self(user).position_ = position;
        return FLAC__STREAM_DECODER_SEEK_STATUS_OK;
    }
    static FLAC__StreamDecoderTellStatus tell(Library, FLAC__uint64* position, void* user) {
        *position = self(user).position_;
        return FLAC__STREAM_DECODER_TELL_STATUS_OK;
    }
    static FLAC__StreamDecoderLengthStatus length(Library, FLAC__uint64* size, void* user) {
        *size = self(user).size();
        return FLAC__STREAM_DECODER_LENGTH_STATUS_OK;
    }
    static FLAC__bool isAtEnd(Library, void* user) {
        return self(user).position_ >= self(user).size() ? 1 : 0;
    }
    static void takeError(Library, FLAC__StreamDecoderErrorStatus, void* user) {
        self(user).isDamaged_ = true;
    }

    static void takeHeader(Library, const FLAC__StreamMetadata* header, void* user) {
        if (header->type == FLAC__METADATA_TYPE_STREAMINFO) {
            const auto& stated = header->data.stream_info;
            self(user).info = {.rate = {static_cast<int>(stated.sample_rate)},
                               .channels = static_cast<int>(stated.channels),
                               .length = {static_cast<std::int64_t>(stated.total_samples)}};
            return;
        }
        const auto& block = header->data.vorbis_comment;
        for (const auto& comment : std::span(block.comments, block.num_comments)) {
            self(user).tags.push_back(
                parseVorbisComment({reinterpret_cast<const char*>(comment.entry), comment.length}));
        }
    }

    static FLAC__StreamDecoderWriteStatus takeFrame(Library, const FLAC__Frame* frame,
                                                    const FLAC__int32* const* planes, void* user) {
        FlacStream& stream = self(user);
        const FLAC__FrameHeader& header = frame->header;
        if (std::cmp_not_equal(header.channels, stream.info.channels) ||
            std::cmp_not_equal(header.sample_rate, stream.info.rate.hertz)) {
            stream.changesFormat_ = true;
            return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
        }
        const float scale = std::ldexp(1.0F, 1 - static_cast<int>(header.bits_per_sample));
        const std::size_t frames =
            std::min<std::size_t>(header.blocksize, stream.wanted_.size() / header.channels);
        for (std::size_t channel = 0; channel < header.channels; ++channel) {
            for (std::size_t at = 0; at < frames; ++at) {
                stream.wanted_[at * header.channels + channel] =
                    static_cast<float>(planes[channel][at]) * scale;
            }
        }
        stream.wanted_ = stream.wanted_.subspan(frames * header.channels);
        stream.decoded_.count += header.blocksize;
        return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
    }

    const FileRegion& file_;
    FileCursor cursor_{file_};
    std::string_view inMemory_;
    std::uint64_t position_ = 0;
    std::span<float> wanted_;
    Frames decoded_;
    bool changesFormat_ = false;
    bool isDamaged_ = false;
    std::unique_ptr<FLAC__StreamDecoder, void (*)(FLAC__StreamDecoder*)> handle_{
        FLAC__stream_decoder_new(), FLAC__stream_decoder_delete};
};

class FlacDecoder final : public Decoder {
public:
    FlacDecoder(FileRegion file, std::string inMemory)
        : file_(std::move(file)), inMemory_(std::move(inMemory)) {
        FlacStream stream(file_, inMemory_);
        info_ = stream.info;
        info_.length = info_.length > Frames{} ? info_.length : stream.countFrames();
        setLoopFromTags(info_, stream.tags, info_.rate, toUtf8(file_.path()));
    }

    void decode(FramePos from, std::span<float> interleaved) override {
        FlacStream stream(file_, inMemory_);
        stream.info = {.rate = info_.rate, .channels = info_.channels};
        stream.decode(from, interleaved);
    }

private:
    FileRegion file_;
    std::string inMemory_;
};

} // namespace

std::unique_ptr<Decoder> openFlac(const FileRegion& file, std::string stream) {
    return std::make_unique<FlacDecoder>(file, std::move(stream));
}

} // namespace segue

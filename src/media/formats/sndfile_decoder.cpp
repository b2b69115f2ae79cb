#include "media/formats/bytes.hpp"
#include "media/formats/formats.hpp"
#include "media/formats/loop_points.hpp"

#include <sndfile.h>

namespace segue {
namespace {

class SndfileStream {
public:
    explicit SndfileStream(const FileRegion& file) : cursor_(file) {
        static constexpr auto cursor = [](void* user) { return static_cast<FileCursor*>(user); };
        SF_VIRTUAL_IO io{
            .get_filelen = [](void* user) -> sf_count_t { return cursor(user)->size(); },
            .seek = [](sf_count_t offset, int whence, void* user) -> sf_count_t {
                return cursor(user)->seek(offset, whence);
            },
            .read =
                [](void* into, sf_count_t size, void* user) {
                    return static_cast<sf_count_t>(
                        cursor(user)->read(into, std::max<sf_count_t>(size, 0)));
                },
            .write = nullptr,
            .tell = [](void* user) -> sf_count_t { return cursor(user)->position(); }};
        handle_.reset(sf_open_virtual(&io, SFM_READ, &format_, &cursor_));
    }
    SndfileStream(const SndfileStream&) = delete;
    SndfileStream& operator=(const SndfileStream&) = delete;
    ~SndfileStream() = default;

    /// Null if it could not be opened.
    SNDFILE* handle() const { return handle_.get(); }
    const SF_INFO& format() const { return format_; }

    /// Reads to the end.
    Frames countFrames() const {
        constexpr sf_count_t atOnce = 4096;
        std::vector<float> scratch(atOnce * format_.channels);
        Frames done;
        for (sf_count_t read = 0; (read = sf_readf_float(handle(), scratch.data(), atOnce)) > 0;) {
            done.count += read;
        }
        return done;
    }

private:
    FileCursor cursor_;
    SF_INFO format_{};
    std::unique_ptr<SNDFILE, decltype(&sf_close)> handle_{nullptr, sf_close};
};

/// libsndfile shortens such a file to what is there, and does not say so.
bool isShorterThanItsHeaderSays(const FileRegion& file) {
    const std::string header = file.bytes(0, 24);
    // A writer that could not seek back leaves 0 or a huge size.
    const auto isMore = [&](std::uint64_t size) { return size > file.size() && size < 0x7F000000; };
    if (header.starts_with("FORM") || header.starts_with("RIFX")) {
        return isMore(bytes::big<std::uint32_t>(header, 4));
    }
    return header.starts_with("riff") && isMore(bytes::little<std::uint64_t>(header, 16));
}

/// libsndfile's seeking is exact in all but the lossy formats, which have their own decoders.
class SndfileDecoder final : public Decoder {
public:
    explicit SndfileDecoder(FileRegion file);
    void decode(FramePos from, std::span<float> interleaved) override;

private:
    FileRegion file_;
};

SndfileDecoder::SndfileDecoder(FileRegion file) : file_(std::move(file)) {
    const SndfileStream stream(file_);
    const SF_INFO& format = stream.format();
    if (stream.handle() == nullptr || format.seekable == 0) {
        throw Error({.kind = DiagnosticKind::unsupportedMedia,
                     .message = "is damaged, or is not WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3",
                     .file = toUtf8(file_.path()),
                     .cure = "export it again in one of those formats"});
    }
    info_ = {.rate = {format.samplerate}, .channels = format.channels, .length = {format.frames}};
    // An encoder that wrote to a pipe could not go back to state the length.
    if (format.frames == SF_COUNT_MAX) {
        info_.length = stream.countFrames();
    } else if (isShorterThanItsHeaderSays(file_)) {
        info_.remarks.push_back(endsEarly(file_, info_.length));
    }

    SF_INSTRUMENT instrument{};
    if (sf_command(stream.handle(), SFC_GET_INSTRUMENT, &instrument, sizeof instrument) != 0 &&
        instrument.loop_count > 0 && instrument.loops[0].mode != SF_LOOP_NONE &&
        instrument.loops[0].end > 1) {
        const bool isAiff = (format.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_AIFF;
        setLoop(info_, {{instrument.loops[0].start}, {instrument.loops[0].end}},
                isAiff ? "INST chunk" : "smpl chunk", toUtf8(file_.path()));
        if (instrument.loops[0].mode != SF_LOOP_FORWARD) {
            remarkOnLoopDirection(info_, toUtf8(file_.path()));
        }
    }
}

void SndfileDecoder::decode(FramePos from, std::span<float> interleaved) {
    const SndfileStream stream(file_);
    const auto samples = static_cast<sf_count_t>(interleaved.size());
    if (stream.handle() == nullptr || stream.format().channels != info_.channels ||
        (from.index > 0 && sf_seek(stream.handle(), from.index, SEEK_SET) != from.index) ||
        sf_read_float(stream.handle(), interleaved.data(), samples) != samples) {
        throw file_.damaged("part of it cannot be decoded");
    }
}

} // namespace

std::unique_ptr<Decoder> openOtherFormat(const FileRegion& file) {
    return std::make_unique<SndfileDecoder>(file);
}

} // namespace segue

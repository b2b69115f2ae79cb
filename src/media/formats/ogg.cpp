#include "media/formats/bytes.hpp"
#include "media/formats/formats.hpp"
#include "media/formats/loop_points.hpp"
#include "media/formats/sndfile_decoder.hpp"
#include "media/formats/vorbis_order.hpp"

#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

namespace segue {
namespace {

constexpr std::size_t oggPageHeaderBytes = 27;

/// The first two packets, which name the codec and hold the tags. Either may be cut short.
std::array<std::string, 2> oggHeaderPackets(const FileRegion& file) {
    // Cover art makes the tags long.
    constexpr std::uint64_t farthest = std::uint64_t{32} << 20;
    std::array<std::string, 2> packets;
    std::size_t packet = 0;
    for (std::uint64_t offset = 0; packet < packets.size() && offset < farthest;) {
        const std::string page = file.bytes(offset, oggPageHeaderBytes + 255);
        if (!page.starts_with("OggS")) {
            break;
        }
        const auto lacing = bytes::slice(page, oggPageHeaderBytes, bytes::at(page, 26));
        offset += oggPageHeaderBytes + lacing.size();
        for (std::size_t i = 0; i < lacing.size() && packet < packets.size(); ++i) {
            const std::size_t size = bytes::at(lacing, i);
            packets[packet] += file.bytes(offset, size);
            offset += size;
            packet += size < 255 ? 1 : 0;
        }
    }
    return packets;
}

class VorbisStream {
public:
    explicit VorbisStream(const FileRegion& file) : cursor_(file) {
        static constexpr auto cursor = [](void* user) { return static_cast<FileCursor*>(user); };
        const ov_callbacks callbacks{
            .read_func =
                [](void* into, std::size_t size, std::size_t count, void* user) {
                    const std::size_t read = cursor(user)->read(into, size * count);
                    // The library takes a stale errno at the end of the file for a failure.
                    errno = 0;
                    return read / size;
                },
            .seek_func = [](void* user, ogg_int64_t offset,
                            int whence) { return cursor(user)->seek(offset, whence) < 0 ? -1 : 0; },
            .close_func = nullptr,
            .tell_func = [](void* user) { return static_cast<long>(cursor(user)->position()); }};
        if (ov_open_callbacks(&cursor_, &handle_, nullptr, 0, callbacks) != 0) {
            throw file.damaged("its Vorbis headers cannot be read");
        }
    }
    ~VorbisStream() { ov_clear(&handle_); }
    VorbisStream(const VorbisStream&) = delete;
    VorbisStream& operator=(const VorbisStream&) = delete;

    OggVorbis_File* handle() { return &handle_; }

private:
    FileCursor cursor_;
    OggVorbis_File handle_{};
};

class OggVorbisDecoder final : public Decoder {
public:
    OggVorbisDecoder(FileRegion file, std::span<const Tag> tags) : file_(std::move(file)) {
        VorbisStream stream(file_);
        const vorbis_info* first = ov_info(stream.handle(), 0);
        for (int link = 1; link < ov_streams(stream.handle()); ++link) {
            const vorbis_info* other = ov_info(stream.handle(), link);
            if (other->rate != first->rate || other->channels != first->channels) {
                throw unsupportedFormat(file_, "a chain of Ogg streams that differ in format");
            }
        }
        info_ = {.rate = {static_cast<int>(first->rate)},
                 .channels = first->channels,
                 .length = {ov_pcm_total(stream.handle(), -1)}};
        setLoopFromTags(info_, tags, info_.rate, toUtf8(file_.path()));
    }

    bool isLossy() const override { return true; }

    void decode(FramePos from, std::span<float> interleaved) override {
        VorbisStream stream(file_);
        const int channels = info_.channels;
        bool sound = from.index == 0 || ov_pcm_seek(stream.handle(), from.index) == 0;
        while (sound && !interleaved.empty()) {
            const auto wanted = std::min<std::size_t>(interleaved.size() / channels, 8192);
            float** planes = nullptr;
            const long frames =
                ov_read_float(stream.handle(), &planes, static_cast<int>(wanted), nullptr);
            sound = frames > 0 && ov_info(stream.handle(), -1)->channels == channels;
            for (int channel = 0; sound && channel < channels; ++channel) {
                const float* plane = planes[vorbisChannelOf(channel, channels)];
                for (long i = 0; i < frames; ++i) {
                    interleaved[i * channels + channel] = plane[i];
                }
            }
            interleaved = interleaved.subspan(sound ? frames * channels : 0);
        }
        if (!sound) {
            throw file_.damaged("part of it cannot be decoded");
        }
    }

private:
    FileRegion file_;
};

} // namespace

std::unique_ptr<Decoder> openOgg(const FileRegion& file) {
    const auto [identification, comments] = oggHeaderPackets(file);
    if (identification.starts_with("\x01vorbis")) {
        return std::make_unique<OggVorbisDecoder>(file,
                                                  parseVorbisComments(bytes::slice(comments, 7)));
    }
    auto decoder = std::make_unique<SndfileDecoder>(file);
    if (identification.starts_with("OpusHead")) {
        constexpr SampleRate opusTagRate{48000};
        setLoopFromTags(decoder->editInfo(), parseVorbisComments(bytes::slice(comments, 8)),
                        opusTagRate, toUtf8(file.path()));
    }
    return decoder;
}

} // namespace segue

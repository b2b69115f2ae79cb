#include "base/limits.hpp"
#include "media/formats/bytes.hpp"
#include "media/formats/formats.hpp"
#include "media/formats/loop_points.hpp"
#include "media/formats/ogg_reader.hpp"
#include "media/formats/opus_decoder.hpp"
#include "media/formats/vorbis_order.hpp"

#include <fmt/format.h>
#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

namespace segue {
namespace {

/// Ogg states no length. All that shows a cut is a last page that does not end its stream.
bool lacksItsLastPage(const FileRegion& file) {
    constexpr std::uint64_t twoPages = 1 << 17;
    OggReader reader(file.part(file.size() - std::min(file.size(), twoPages)));
    bool isOpen = false;
    while (const ogg_page* page = reader.nextPage()) {
        isOpen = ogg_page_eos(page) == 0;
    }
    return isOpen;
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
    explicit OggVorbisDecoder(FileRegion file) : file_(std::move(file)) {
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
        if (lacksItsLastPage(file_)) {
            info_.remarks.push_back(endsEarly(file_, info_.length));
        }
        std::vector<Tag> tags;
        const vorbis_comment* comments = ov_comment(stream.handle(), 0);
        for (const char* comment : std::span(comments->user_comments, comments->comments)) {
            tags.push_back(parseVorbisComment(comment));
        }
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

class OggOpusDecoder final : public OpusPacketDecoder {
public:
    OggOpusDecoder(FileRegion file, MediaInfo info)
        : OpusPacketDecoder(std::move(info)), file_(std::move(file)) {}

private:
    OpusStream readPackets() const override {
        auto opus = readOggOpus(file_);
        if (!opus) {
            fail("its Opus headers can no longer be read");
        }
        return std::move(opus->stream);
    }

    [[noreturn]] void fail(std::string_view what) const override { throw file_.damaged(what); }

    FileRegion file_;
};

/// The lowest that Opus decodes to and that holds all of the original.
SampleRate opusDecodingRate(SampleRate original) {
    for (const int hertz : {8000, 12000, 16000, 24000}) {
        if (original.hertz > 0 && original.hertz <= hertz) {
            return {hertz};
        }
    }
    return opusRate;
}

std::unique_ptr<Decoder> openOggOpus(const FileRegion& file) {
    if (file.size() > limits::fileBytes) {
        throw unsupportedFormat(file, fmt::format("Opus of over {} MiB", limits::fileBytes >> 20));
    }
    const auto opus = readOggOpus(file);
    if (!opus) {
        throw file.damaged("its Opus headers cannot be read");
    }
    if (opus->isChained) {
        throw unsupportedFormat(file, "a chain of Opus streams");
    }
    const SampleRate rate = opusDecodingRate(opus->originalRate);
    MediaInfo info{.rate = rate,
                   .channels = static_cast<int>(opus->stream.layout.mapping.size()),
                   .length = {opus->length.count * rate.hertz / opusRate.hertz}};
    if (!opus->isWhole) {
        info.remarks.push_back(endsEarly(file, info.length));
    }
    setLoopFromTags(info, parseVorbisComments(opus->comments), opusRate, toUtf8(file.path()));
    return std::make_unique<OggOpusDecoder>(file, std::move(info));
}

/// The packets of Ogg FLAC, laid end to end, are a FLAC file after nine bytes of their own.
std::unique_ptr<Decoder> openOggFlac(const FileRegion& file, int serial) {
    if (file.size() > limits::fileBytes) {
        throw unsupportedFormat(file,
                                fmt::format("Ogg FLAC of over {} MiB", limits::fileBytes >> 20));
    }
    std::string stream;
    OggReader reader(file);
    bool hasEnded = false;
    while (const ogg_page* page = reader.nextPage()) {
        if (hasEnded && ogg_page_bos(page) != 0) {
            throw unsupportedFormat(file, "a chain of Ogg FLAC streams");
        }
        if (ogg_page_serialno(page) == serial) {
            stream.append(page->body, page->body + page->body_len);
            hasEnded = ogg_page_eos(page) != 0;
        }
    }
    auto decoder = openFlac(file, std::move(stream.erase(0, 9)));
    if (!hasEnded) {
        decoder->editInfo().remarks.push_back(endsEarly(file, decoder->info().length));
    }
    return decoder;
}

} // namespace

std::unique_ptr<Decoder> openOgg(const FileRegion& file) {
    // Each stream starts with a page that names its codec. Cover art may be a video stream.
    OggReader reader(file);
    const ogg_page* page = reader.nextPage();
    if (page == nullptr) {
        throw file.damaged("it has no whole Ogg page");
    }
    for (; page != nullptr && ogg_page_bos(page) != 0; page = reader.nextPage()) {
        if (startsWith(*page, "\x01vorbis")) {
            return std::make_unique<OggVorbisDecoder>(file);
        }
        if (startsWith(*page, "OpusHead")) {
            return openOggOpus(file);
        }
        if (startsWith(*page, "\177FLAC")) {
            return openOggFlac(file, ogg_page_serialno(page));
        }
    }
    throw unsupportedFormat(file, "an Ogg file with no Vorbis, Opus or FLAC stream at its start");
}

} // namespace segue

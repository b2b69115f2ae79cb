#include "base/text.hpp"
#include "media/formats/formats.hpp"
#include "media/formats/loop_points.hpp"
#include "media/formats/mp3_trim.hpp"

#include <fmt/format.h>
#include <mpg123.h>

namespace segue {
namespace {

/// Where frames start in the file, as libmpg123 notes it while scanning.
struct Mp3Index {
    std::vector<off_t> offsets;
    off_t step = 1;
};

/// An MP3 as the decoder gives it, with the codec's delay and padding still there.
class Mp3Stream {
public:
    Mp3Stream(const FileRegion& file, long extraFlags) : cursor_(file) {
        static constexpr auto cursor = [](void* user) { return static_cast<FileCursor*>(user); };
        mpg123_param(handle(), MPG123_FLAGS, MPG123_QUIET | MPG123_FORCE_FLOAT | extraFlags, 0);
        mpg123_replace_reader_handle(
            handle(),
            [](void* user, void* into, std::size_t size) {
                return static_cast<mpg123_ssize_t>(cursor(user)->read(into, size));
            },
            [](void* user, off_t offset, int whence) {
                return static_cast<off_t>(cursor(user)->seek(offset, whence));
            },
            nullptr);
        long hertz = 0;
        int encoding = 0;
        if (mpg123_open_handle(handle(), &cursor_) != MPG123_OK ||
            mpg123_getformat(handle(), &hertz, &channels, &encoding) != MPG123_OK ||
            encoding != MPG123_ENC_FLOAT_32) {
            throw file.damaged("no MP3 frame was found in it");
        }
        rate = {static_cast<int>(hertz)};
    }
    Mp3Stream(const Mp3Stream&) = delete;
    Mp3Stream& operator=(const Mp3Stream&) = delete;
    ~Mp3Stream() = default;

    mpg123_handle* handle() const { return handle_.get(); }

    Mp3Index index() const {
        Mp3Index index;
        off_t* offsets = nullptr;
        std::size_t count = 0;
        mpg123_index(handle(), &offsets, &index.step, &count);
        index.offsets.assign(offsets, offsets + count);
        return index;
    }

    std::vector<Tag> tags() const {
        mpg123_id3v2* id3 = nullptr;
        std::vector<Tag> tags;
        if (mpg123_id3(handle(), nullptr, &id3) != MPG123_OK || id3 == nullptr) {
            return tags;
        }
        for (const auto texts :
             {std::span(id3->extra, id3->extras), std::span(id3->comment_list, id3->comments)}) {
            for (const mpg123_text& text : texts) {
                if (text.description.fill > 0 && text.text.fill > 0) {
                    tags.push_back({text.description.p, text.text.p});
                }
            }
        }
        return tags;
    }

    /// From the header frame that LAME and FFmpeg write.
    std::optional<mp3::Trim> encoderTrim() const {
        long delay = -1;
        long padding = -1;
        mpg123_getstate(handle(), MPG123_ENC_DELAY, &delay, nullptr);
        mpg123_getstate(handle(), MPG123_ENC_PADDING, &padding, nullptr);
        if (delay < 0 || padding < 0 || delay + padding == 0) {
            return std::nullopt;
        }
        return mp3::Trim{Frames{delay} + mp3::decoderDelay,
                         std::max(Frames{padding} - mp3::decoderDelay, Frames{})};
    }

    /// The offset in the file. It needs a scan first, and moves the stream.
    std::uint64_t endOfLastWholeFrame() const {
        off_t end = 0;
        mpg123_seek_frame(handle(), std::max<off_t>(mpg123_framelength(handle()) - 2, 0), SEEK_SET);
        for (mpg123_frameinfo frame{}; mpg123_framebyframe_next(handle()) == MPG123_OK &&
                                       mpg123_info(handle(), &frame) == MPG123_OK;) {
            end = mpg123_framepos(handle()) + frame.framesize;
        }
        return end > 0 ? end : cursor_.size();
    }

    /// As two files do that were joined byte by byte. It needs a scan first, and moves the stream.
    bool endsInAnotherFormat() const {
        mpg123_frameinfo frame{};
        mpg123_seek_frame(handle(), std::max<off_t>(mpg123_framelength(handle()) - 2, 0), SEEK_SET);
        mpg123_framebyframe_next(handle());
        return mpg123_info(handle(), &frame) == MPG123_OK &&
               (frame.rate != rate.hertz || (frame.mode == MPG123_M_MONO) != (channels == 1));
    }

    SampleRate rate;
    int channels = 0;

private:
    FileCursor cursor_;
    std::unique_ptr<mpg123_handle, decltype(&mpg123_delete)> handle_{mpg123_new(nullptr, nullptr),
                                                                     mpg123_delete};
};

class Mp3Decoder final : public Decoder {
public:
    Mp3Decoder(FileRegion file, const SourceEdits& edits) : file_(std::move(file)) {
        const Mp3Stream stream(file_, 0);
        const Frames stated{mpg123_length(stream.handle())};
        // Only a scan gives the length of a variable bit rate stream that has no header frame.
        if (mpg123_scan(stream.handle()) != MPG123_OK) {
            throw file_.damaged("its MP3 frames cannot be counted");
        }
        decoded_ = {std::max<off_t>(mpg123_length(stream.handle()), 0)};
        index_ = stream.index();
        info_ = {.rate = stream.rate, .channels = stream.channels};

        const auto tags = stream.tags();
        auto tagged = stream.encoderTrim();
        // With no header to state the length, only the start of one more frame shows a cut.
        if (tagged ? decoded_ < stated : file_.bytes(stream.endOfLastWholeFrame(), 1) == "\xFF") {
            info_.remarks.push_back(endsEarly(file_, decoded_));
        }
        if (stream.endsInAnotherFormat()) {
            throw changesFormat();
        }
        for (const Tag& tag : tags) {
            if (!tagged && equalsIgnoringCase(tag.name, "iTunSMPB")) {
                tagged = mp3::trimFromITunes(tag.value, decoded_);
            }
        }
        setTrim(tagged ? *tagged : estimateTrim(), edits, !tagged);
        setLoopFromTags(info_, tags, info_.rate, toUtf8(file_.path()));
    }

    bool isLossy() const override { return true; }

    void decode(FramePos from, std::span<float> interleaved) override {
        decodeUntrimmed(from + delay_, interleaved);
    }

private:
    void decodeUntrimmed(FramePos from, std::span<float> interleaved) const {
        const Mp3Stream stream(file_, MPG123_SKIP_ID3V2);
        mpg123_param(stream.handle(), MPG123_PREFRAMES, runUpFrames(), 0);
        auto offsets = index_.offsets;
        mpg123_set_index(stream.handle(), offsets.data(), index_.step, offsets.size());
        std::size_t done = 0;
        if (mpg123_seek(stream.handle(), static_cast<off_t>(from.index), SEEK_SET) == from.index) {
            mpg123_read(stream.handle(), interleaved.data(), interleaved.size_bytes(), &done);
        }
        long hertz = 0;
        int channels = 0;
        mpg123_getformat(stream.handle(), &hertz, &channels, nullptr);
        if (hertz != info_.rate.hertz || channels != info_.channels) {
            throw changesFormat();
        }
        if (done != interleaved.size_bytes()) {
            throw file_.damaged("part of it cannot be decoded");
        }
    }

    Error changesFormat() const {
        return unsupportedFormat(file_, "an MP3 that changes its rate or its channels midway");
    }

    /// A frame borrows up to 511 bytes from those before it, and overlaps two more. With a variable
    /// bit rate the lenders may be of the smallest size: about 60 bytes in MPEG-1, 3 at lower
    /// rates.
    long runUpFrames() const { return info_.rate.hertz >= 32000 ? 12 : 64; }

    /// LAME signs the bytes that it has no use for, of which the last frame nearly always has some.
    bool isSignedByLame() const {
        constexpr std::size_t searched = 16384;
        const auto end = file_.size() - std::min<std::uint64_t>(file_.size(), searched);
        return file_.bytes(end, searched).find("LAME") != std::string::npos;
    }

    mp3::Trim estimateTrim() const {
        const Frames span = std::min(mp3::estimateSpan, decoded_);
        std::vector<float> edge(span.count * info_.channels);
        decodeUntrimmed({}, edge);
        const Frames delay =
            isSignedByLame() ? mp3::lameDelay : mp3::estimateDelay(edge, info_.channels);
        decodeUntrimmed(FramePos{} + (decoded_ - span), edge);
        return {delay, mp3::estimatePadding(edge, info_.channels)};
    }

    void setTrim(mp3::Trim found, const SourceEdits& edits, bool isEstimate) {
        delay_ = std::clamp(edits.codecDelay.value_or(found.delay), Frames{}, decoded_);
        const Frames padding =
            std::clamp(edits.codecPadding.value_or(found.padding), Frames{}, decoded_ - delay_);
        info_.length = decoded_ - delay_ - padding;
        if (isEstimate && !(edits.codecDelay && edits.codecPadding)) {
            info_.remarks.push_back(
                {.severity = Severity::warning,
                 .kind = DiagnosticKind::estimatedTrim,
                 .message = fmt::format("has no gapless tag, so its delay and padding are "
                                        "estimated: {} and {} frames",
                                        delay_.count, padding.count),
                 .file = toUtf8(file_.path()),
                 .cure = "encode it again with LAME or FFmpeg, or set mp3_delay and mp3_padding "
                         "in a scene"});
        }
    }

    FileRegion file_;
    Mp3Index index_;
    Frames decoded_;
    Frames delay_;
};

} // namespace

std::unique_ptr<Decoder> openMp3(const FileRegion& file, const SourceEdits& edits) {
    return std::make_unique<Mp3Decoder>(file, edits);
}

} // namespace segue

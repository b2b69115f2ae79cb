#include "media/formats/bytes.hpp"
#include "media/output/encoded/encoded_writer.hpp"
#include "media/output/encoded/encoding_writer.hpp"
#include "media/output/encoded/tags.hpp"

#include <fmt/format.h>
#include <sndfile.h>

#include <mutex>

namespace segue {
namespace {

/// CRC-16/ARC, which guards the LAME tag.
unsigned lameChecksum(std::string_view bytes) {
    unsigned sum = 0;
    for (const char byte : bytes) {
        sum ^= static_cast<unsigned char>(byte);
        for (int bit = 0; bit < 8; ++bit) {
            sum = (sum >> 1U) ^ ((sum & 1U) != 0 ? 0xA001U : 0);
        }
    }
    return sum;
}

/// LAME through libsndfile, which fills in the tag that tells a gapless decoder what to trim.
class Mp3Writer final : public EncodingWriter {
public:
    Mp3Writer(const OutputSpec& output, const std::string& id3)
        : EncodingWriter(output), cursor_(file(), id3.size()) {
        file().write(0, std::as_bytes(std::span(id3)));
        constexpr std::array rates{8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000};
        if (std::ranges::find(rates, spec().rate.hertz) == rates.end()) {
            throw cannotEncode(fmt::format("MP3 cannot hold {} Hz", spec().rate.hertz),
                               "choose a rate of 48000 or 44100");
        }
        SF_INFO info{.samplerate = spec().rate.hertz,
                     .channels = 2,
                     .format = int{SF_FORMAT_MPEG} | SF_FORMAT_MPEG_LAYER_III};
        SF_VIRTUAL_IO io{length, seek, read, write, tell};
        {
            const std::scoped_lock lock(setUpMutex());
            sndfile_.reset(sf_open_virtual(&io, SFM_WRITE, &info, this));
            check(sndfile_ != nullptr);
            // LAME's -V 1.
            double compression = 0.1;
            sf_command(sndfile_.get(), SFC_SET_COMPRESSION_LEVEL, &compression, sizeof compression);
        }
        Mp3Writer::encode(spec().before);
    }

private:
    void encode(std::span<const float> stereo) override {
        const auto count = static_cast<sf_count_t>(stereo.size());
        // LAME fills tables that all encoders share when it is given its first samples.
        std::unique_lock lock(setUpMutex(), std::defer_lock);
        if (cursor_.size == 0) {
            lock.lock();
        }
        check(count == 0 || sf_write_float(sndfile_.get(), stereo.data(), count) == count);
    }

    void drain() override {
        encode(spec().after);
        check(sf_close(sndfile_.release()) == 0);
        if (!spec().before.empty() || !spec().after.empty()) {
            trimSurroundings();
        }
    }

    static std::mutex& setUpMutex() {
        static std::mutex mutex;
        return mutex;
    }

    /// Adds the surroundings to the delay and the padding in the first frame's tag. Each has 12
    /// bits, which hold LAME's own and codecSurroundings.
    void trimSurroundings() {
        constexpr std::size_t trimOffset = 21;
        constexpr std::size_t checksumOffset = 34;
        const auto tag = firstFrame_.find("LAME");
        check(tag != std::string::npos && tag + checksumOffset + 2 <= firstFrame_.size());
        const auto put = [&](std::size_t offset, std::size_t value, std::size_t size) {
            for (std::size_t i = 0; i < size; ++i) {
                firstFrame_[tag + offset + i] = static_cast<char>(value >> (8 * (size - 1 - i)));
            }
        };
        const auto trims = bytes::big<std::uint32_t>(firstFrame_, tag + trimOffset) >> 8U;
        put(trimOffset, trims + (spec().before.size() / 2 << 12U) + spec().after.size() / 2, 3);
        put(checksumOffset, lameChecksum({firstFrame_.data(), tag + checksumOffset}), 2);
        cursor_.position = 0;
        check(cursor_.write(firstFrame_.data(), firstFrame_.size()));
    }

    static Mp3Writer& self(void* encoder) { return *static_cast<Mp3Writer*>(encoder); }
    static sf_count_t length(void* encoder) {
        return static_cast<sf_count_t>(self(encoder).cursor_.size);
    }
    static sf_count_t tell(void* encoder) {
        return static_cast<sf_count_t>(self(encoder).cursor_.position);
    }
    static sf_count_t read(void*, sf_count_t, void*) { return 0; }

    static sf_count_t seek(sf_count_t offset, int whence, void* encoder) {
        offset += whence == SEEK_CUR ? tell(encoder) : whence == SEEK_END ? length(encoder) : 0;
        self(encoder).cursor_.position = offset;
        return offset;
    }

    static sf_count_t write(const void* bytes, sf_count_t count, void* encoder) {
        if (tell(encoder) == 0) {
            self(encoder).firstFrame_.assign(static_cast<const char*>(bytes), count);
        }
        return self(encoder).cursor_.write(bytes, count) ? count : 0;
    }

    void check(bool succeeded) const {
        cursor_.rethrow();
        if (!succeeded) {
            throw cannotEncode("the MP3 encoder failed", "write a WAV instead");
        }
    }

    OutputCursor cursor_;
    /// As last written.
    std::string firstFrame_;
    std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> sndfile_{nullptr, sf_close};
};

} // namespace

std::unique_ptr<AudioWriter> createMp3Writer(const OutputSpec& spec) {
    return std::make_unique<Mp3Writer>(spec, id3Tag(spec));
}

} // namespace segue

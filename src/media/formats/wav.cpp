#include "media/formats/bytes.hpp"
#include "media/formats/formats.hpp"
#include "media/formats/loop_points.hpp"
#include "media/formats/riff.hpp"
#include "media/pcm.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

struct WavFormat {
    static constexpr std::uint16_t integer = 1;
    static constexpr std::uint16_t floating = 3;
    static constexpr std::uint16_t mp3 = 0x55;
    static constexpr std::uint16_t extensible = 0xFFFE;

    explicit WavFormat(std::string_view chunk)
        : tag(bytes::little<std::uint16_t>(chunk, 0)),
          channels(bytes::little<std::uint16_t>(chunk, 2)),
          rate{bytes::little<std::int32_t>(chunk, 4)},
          frameBytes(bytes::little<std::uint16_t>(chunk, 12)),
          bits(bytes::little<std::uint16_t>(chunk, 14)) {
        if (tag == extensible) {
            channelMask = bytes::little<std::uint32_t>(chunk, 20);
            tag = bytes::little<std::uint16_t>(chunk, 24);
        }
    }

    /// Nothing for a compressed format.
    std::optional<PcmEncoding> encoding() const {
        // The frame size tells 24 bits padded to 32 from packed ones, but some writers get it
        // wrong.
        const int needed = (bits + 7) / 8;
        const bool padded =
            channels > 0 && frameBytes % channels == 0 && frameBytes / channels == 4;
        const int width = padded && needed == 3 ? 4 : needed;
        if (tag == integer && width >= 1 && width <= 4) {
            return std::array{PcmEncoding::u8, PcmEncoding::s16, PcmEncoding::s24,
                              PcmEncoding::s32}[width - 1];
        }
        if (tag == floating && (width == 4 || width == 8)) {
            return width == 4 ? PcmEncoding::f32 : PcmEncoding::f64;
        }
        return std::nullopt;
    }

    std::uint16_t tag;
    int channels;
    SampleRate rate;
    int frameBytes;
    int bits;
    std::uint32_t channelMask = 0;
};

void setLoopFromSampler(MediaInfo& info, const RiffChunk& sampler, const std::string& file) {
    constexpr std::size_t firstLoop = 36;
    constexpr std::size_t loopBytes = 24;
    const std::string chunk = sampler.body.bytes(0, firstLoop + loopBytes);
    if (chunk.size() < firstLoop + loopBytes || bytes::little<std::uint32_t>(chunk, 28) == 0) {
        return;
    }
    const FramePos first{bytes::little<std::uint32_t>(chunk, firstLoop + 8)};
    const FramePos last{bytes::little<std::uint32_t>(chunk, firstLoop + 12)};
    // Samplers write an all-zero loop for a sound that has none.
    if (last.index > 0 || first.index > 0) {
        setLoop(info, {first, last + Frames{1}}, "smpl chunk", file);
    }
}

} // namespace

std::unique_ptr<Decoder> openWav(const FileRegion& file, const SourceEdits& edits) {
    const auto chunks = wavChunks(file);
    const RiffChunk* formatChunk = findChunk(chunks, "fmt ");
    const RiffChunk* data = findChunk(chunks, "data");
    if (formatChunk == nullptr || data == nullptr) {
        throw file.damaged(fmt::format("it has no {} chunk", data == nullptr ? "data" : "fmt"));
    }
    const WavFormat format(formatChunk->body.bytes(0, 40));
    const auto encoding = format.encoding();
    if (!encoding) {
        auto decoder =
            format.tag == WavFormat::mp3 ? openMp3(data->body, edits) : openOtherFormat(file);
        if (data->truncated) {
            decoder->editInfo().remarks.push_back(endsEarly(file, decoder->info().length));
        }
        return decoder;
    }
    if (format.channels == 0) {
        throw file.damaged("it has no channels");
    }

    const std::string name = toUtf8(file.path());
    const auto frames = data->body.size() / (bytesPerSample(*encoding) * format.channels);
    MediaInfo info{.rate = format.rate,
                   .channels = format.channels,
                   .length = {static_cast<std::int64_t>(frames)}};
    const RiffChunk* sampler = findChunk(chunks, "smpl");
    if (data->truncated || (sampler != nullptr && sampler->truncated)) {
        info.remarks.push_back(endsEarly(file, info.length));
    }
    if (sampler != nullptr) {
        setLoopFromSampler(info, *sampler, name);
    }
    return makePcmDecoder(data->body, *encoding, std::move(info), format.channelMask);
}

} // namespace segue

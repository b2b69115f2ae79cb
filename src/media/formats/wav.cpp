#include "base/text.hpp"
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
            isBFormat = bytes::little<std::uint32_t>(chunk, 28) == 0x11D30721;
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
    /// It has the subformat of a .amb file.
    bool isBFormat = false;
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
        if (const auto type = bytes::little<std::uint32_t>(chunk, firstLoop + 4);
            type == 1 || type == 2) {
            remarkOnLoopDirection(info, file);
        }
    }
}

/// A block codec fills its last block, and only the `fact` chunk tells how much of that is audio.
void trimToStatedLength(MediaInfo& info, const RiffChunk& fact, const WavFormat& format) {
    const Frames stated{bytes::little<std::uint32_t>(fact.body.bytes(0, 4), 0)};
    if (stated > Frames{} && stated < info.length &&
        info.length - stated <= Frames{2} * format.frameBytes) {
        info.length = stated;
        if (info.loop) {
            info.loop->end = std::min(info.loop->end, FramePos{} + stated);
            info.loop = info.loop->empty() ? std::nullopt : info.loop;
        }
    }
}

/// AmbiX has no mark of its own. Recorders note the format in their metadata, and libraries put it
/// in the file's name.
std::optional<Ambisonics> ambisonicsOf(const FileRegion& file, const std::vector<RiffChunk>& chunks,
                                       const WavFormat& format) {
    if (format.isBFormat) {
        return Ambisonics::furseMalham;
    }
    if (format.channels < 4) {
        return std::nullopt;
    }
    std::string words = toUtf8(file.path().filename());
    for (const char* id : {"bext", "iXML"}) {
        const RiffChunk* chunk = findChunk(chunks, id);
        words += chunk != nullptr ? chunk->body.bytes(0, 16384) : "";
    }
    words = toLower(words);
    if (words.find("ambix") != std::string::npos) {
        return Ambisonics::ambiX;
    }
    return words.find("fuma") != std::string::npos ? std::optional(Ambisonics::furseMalham)
                                                   : std::nullopt;
}

Diagnostic unknownLayout(const std::string& file, int channels) {
    return {.severity = Severity::warning,
            .kind = DiagnosticKind::channelLayout,
            .message = fmt::format("does not say whether its {} channels are speakers or "
                                   "ambisonics, so they are mixed as speakers",
                                   channels),
            .file = file,
            .cure = "if it is ambisonic, put AmbiX or FuMa in its name"};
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
        if (const RiffChunk* fact = findChunk(chunks, "fact");
            fact != nullptr && format.tag != WavFormat::mp3) {
            trimToStatedLength(decoder->editInfo(), *fact, format);
        }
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
    if (data->understated) {
        info.remarks.push_back(
            {.severity = Severity::warning,
             .kind = DiagnosticKind::wrongDataSize,
             .message = "states a smaller size than its audio has, as a recorder that was "
                        "interrupted leaves it; all of it is played",
             .file = name,
             .cure = "export it again, since other programs stop early"});
    }
    const std::optional<Ambisonics> ambisonics = ambisonicsOf(file, chunks, format);
    const int channels = format.channels;
    if (!ambisonics && format.channelMask == 0 &&
        (channels == 4 || channels == 9 || channels == 16)) {
        info.remarks.push_back(unknownLayout(name, channels));
    }
    auto decoder = makePcmDecoder(data->body, *encoding, std::move(info), format.channelMask);
    return ambisonics ? decodeToStereo(std::move(decoder), *ambisonics) : std::move(decoder);
}

} // namespace segue

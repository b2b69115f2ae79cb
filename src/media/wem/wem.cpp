#include "media/wem/wem.hpp"

#include "media/formats/formats.hpp"
#include "media/wem/container.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

std::string platformCodecName(unsigned codec) {
    switch (codec) {
    case 0x0161:
    case 0x0162:
        return "xWMA";
    case 0x0165:
    case 0x0166:
        return "XMA";
    case 0xAAC0:
        return "AAC";
    case 0xFFF0:
        return "DSP ADPCM";
    case 0xFFFB:
        return "HEVAG";
    case 0xFFFC:
        return "ATRAC9";
    default:
        return fmt::format("codec 0x{:04X}", codec);
    }
}

std::unique_ptr<Decoder> openCodec(const wem::Container& container, std::uint64_t fileOffset) {
    switch (container.codec) {
    case 0x0001:
    case 0xFFFE:
        return wem::openPcm(container);
    case 0x0002:
        return wem::openImaAdpcm(container);
    case 0x8311:
        return wem::openPtAdpcm(container);
    case 0xFFFF:
        return wem::openVorbis(container);
    case 0x3039:
    case 0x3040:
    case 0x3041:
        return wem::openOpus(container, static_cast<wem::OpusFraming>(container.codec));
    default:
        throw Error({.kind = DiagnosticKind::missingMedia,
                     .message = fmt::format(
                         "{}is in {}, which only its own platform can decode",
                         fileOffset > 0 ? fmt::format("the media at offset {} ", fileOffset) : "",
                         platformCodecName(container.codec)),
                     .file = container.file,
                     .cure = "use the banks of a platform that converts to Vorbis, Opus, ADPCM or "
                             "PCM, or open the Wwise project"});
    }
}

} // namespace

std::unique_ptr<Decoder> openWem(const FileRegion& wem, std::uint64_t fileOffset) {
    const wem::Container container(wem, fileOffset);
    auto decoder = openCodec(container, fileOffset);
    return container.isAmbisonic ? decodeToStereo(std::move(decoder), Ambisonics::ambiX)
                                 : std::move(decoder);
}

} // namespace segue

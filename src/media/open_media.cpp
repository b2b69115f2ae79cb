#include "media/open_media.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "media/formats/bytes.hpp"
#include "media/formats/formats.hpp"
#include "media/formats/riff.hpp"
#include "media/generators.hpp"
#include "media/midi_file.hpp"
#include "media/wem/wem.hpp"

namespace segue {
namespace {

/// Taggers put ID3 ahead of FLAC and AAC as well as MP3.
FileRegion afterId3(const FileRegion& file) {
    const std::string header = file.bytes(0, 10);
    if (!header.starts_with("ID3")) {
        return file;
    }
    std::uint64_t size = 0;
    for (std::size_t i = 6; i < 10; ++i) {
        size = size << 7U | (bytes::at(header, i) & 0x7FU);
    }
    return file.part(header.size() + size);
}

/// A .wem and a WAV start alike, and people rename each to the other. The format chunk tells them
/// apart, and where it does not, the name does.
bool holdsWem(const FileRegion& file, bool isNamedWem) {
    const std::string start = file.bytes(0, 22);
    if (!isWav(start) || bytes::slice(start, 12, 4) != "fmt ") {
        return isNamedWem && !start.starts_with("OggS") && !start.starts_with("fLaC") &&
               !start.starts_with("ID3") && !isWav(start);
    }
    const auto formatBytes = bytes::little<std::uint32_t>(start, 16);
    switch (bytes::little<std::uint16_t>(start, 20)) {
    case 0xFFFF:
    case 0x8311:
    case 0x3039:
    case 0x3040:
    case 0x3041:
        return true;
    case 0x0002:
    case 0xFFFE:
        return formatBytes < 32;
    case 0x0001:
        return isNamedWem && formatBytes == 24;
    case 0x0003:
    case 0x0011:
        return false;
    default:
        return isNamedWem;
    }
}

std::unique_ptr<Decoder> openByContent(const FileRegion& file, const SourceEdits& edits) {
    const FileRegion audio = afterId3(file);
    const std::string start = audio.bytes(0, 12);
    const auto sync = bytes::big<std::uint16_t>(start, 0);
    if (start.empty()) {
        throw file.damaged("it is empty");
    }
    if (isWav(start)) {
        return openWav(audio, edits);
    }
    if (start.starts_with("OggS")) {
        return openOgg(audio);
    }
    if (start.starts_with("fLaC")) {
        return openFlac(audio);
    }
    if (bytes::slice(start, 4, 4) == "ftyp") {
        throw unsupportedFormat(file, "AAC or another codec in an MP4 (M4A) file");
    }
    if ((sync & 0xFFF6U) == 0xFFF0 || start.starts_with("ADIF")) {
        throw unsupportedFormat(file, "AAC");
    }
    // An MP3 may have any number of stray bytes before its first frame.
    if (sync >= 0xFFE0 || audio.size() < file.size() || extensionOf(file.path()) == ".mp3") {
        return openMp3(file, edits);
    }
    return openOtherFormat(file);
}

} // namespace

FileRegion locateMedia(const MediaFile& media) {
    const auto path = findIgnoringCase(toPath(media.path));
    if (!path || media.path.empty()) {
        throw Error({.kind = DiagnosticKind::missingMedia,
                     .message = "is missing",
                     .file = media.path,
                     .cure = "restore the file, or correct the path that refers to it"});
    }
    const FileRegion file(*path);
    refuseLfsPointer(file.bytes(0, 64), *path);
    return file.part(media.offset, media.size > 0 ? media.size : file.size());
}

std::unique_ptr<Decoder> openDecoder(const MediaSource& source) {
    if (const auto* absent = std::get_if<AbsentMedia>(&source.content)) {
        throw Error(absent->reason);
    }
    if (const auto* quiet = std::get_if<SilenceGenerator>(&source.content)) {
        return makeSilence(*quiet);
    }
    if (const auto* synth = std::get_if<SynthGenerator>(&source.content)) {
        return makeSynth(*synth);
    }
    if (const auto* tone = std::get_if<ToneGenerator>(&source.content)) {
        return makeTone(*tone);
    }
    const auto& media = std::get<MediaFile>(source.content);
    const FileRegion file = locateMedia(media);
    if ((media.isWem && media.offset > 0) ||
        holdsWem(file, media.isWem || extensionOf(file.path()) == ".wem")) {
        return openWem(file, media.offset);
    }
    return openByContent(file, source.edits);
}

MidiInfo readMidi(const MediaSource& source) {
    if (const auto* absent = std::get_if<AbsentMedia>(&source.content)) {
        throw Error(absent->reason);
    }
    const auto* media = std::get_if<MediaFile>(&source.content);
    if (media == nullptr) {
        return {};
    }
    const std::string bytes = locateMedia(*media).bytes(0, limits::fileBytes);
    return media->isWem ? parseBankMidi(bytes, media->path) : parseMidiFile(bytes, media->path);
}

bool startsLikeAudio(std::string_view start) {
    // A UTF-16 text starts with FFFE, which no MP3 of layer III does.
    const bool isMp3 =
        start.starts_with("ID3") || (bytes::big<std::uint16_t>(start, 0) & 0xFFE6U) == 0xFFE2;
    return isWav(start) || isMp3 || start.starts_with("OggS") || start.starts_with("fLaC");
}

bool hasAudioExtension(const std::filesystem::path& path) {
    constexpr std::array<std::string_view, 18> extensions{
        ".wav", ".wave", ".bwf", ".rf64", ".w64",  ".aif", ".aiff", ".aifc", ".caf",
        ".amb", ".ogg",  ".oga", ".opus", ".flac", ".mp3", ".wem",  ".m4a",  ".aac"};
    return std::ranges::find(extensions, extensionOf(path)) != extensions.end();
}

} // namespace segue

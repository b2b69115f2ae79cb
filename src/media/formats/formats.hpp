#pragma once

#include "media/decoder.hpp"
#include "media/file_region.hpp"

// One function for each format. All throw Error for a file that cannot play. Of the edits,
// only an MP3's delay and padding are read.
//
// Vorbis, MP3 and FLAC open the file afresh for each call to decode. That costs a tenth of a
// block's time, and in return threads share nothing and no block depends on what came before it.
namespace segue {

std::unique_ptr<Decoder> openWav(const FileRegion& file, const SourceEdits& edits);
/// The first stream of Vorbis, Opus or FLAC in it.
std::unique_ptr<Decoder> openOgg(const FileRegion& file);
/// For FLAC inside another format, `stream` is what was taken out of `file`.
std::unique_ptr<Decoder> openFlac(const FileRegion& file, std::string stream = {});
std::unique_ptr<Decoder> openMp3(const FileRegion& file, const SourceEdits& edits);
/// AIFF, and whatever else libsndfile knows.
std::unique_ptr<Decoder> openOtherFormat(const FileRegion& file);

enum class Ambisonics { ambiX, furseMalham };
/// As two cardioid microphones that face left and right would hear the sound field.
std::unique_ptr<Decoder> decodeToStereo(std::unique_ptr<Decoder> field, Ambisonics format);

/// For a format that Segue knows and does not decode, such as "AAC".
Error unsupportedFormat(const FileRegion& file, std::string_view format);
/// The warning for a file that was cut short, and plays as far as it goes.
Diagnostic endsEarly(const FileRegion& file, Frames length);

} // namespace segue

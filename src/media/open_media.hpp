#pragma once

#include "media/decoder.hpp"
#include "media/file_region.hpp"

namespace segue {

/// Finds the file in any letter case. Throws Error if it is missing or a Git LFS pointer.
FileRegion locateMedia(const MediaFile& media);

/// For any kind of content. Of the edits, it applies only an MP3's delay and padding.
/// Throws Error for media that cannot play.
std::unique_ptr<Decoder> openDecoder(const MediaSource& source);

/// Throws Error for a file that is missing or damaged.
MidiInfo readMidi(const MediaSource& source);

/// Whether the name ends as an audio file's does. That includes formats that are refused by name.
bool hasAudioExtension(const std::filesystem::path& path);

/// Whether a file's first bytes are those of a format that Segue writes.
bool startsLikeAudio(std::string_view start);

} // namespace segue

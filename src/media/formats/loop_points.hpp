#pragma once

#include "base/media_source.hpp"

#include <filesystem>
#include <span>

namespace segue {

/// Sets the loop of `info`, whose length is known. One that ends past the audio is clamped, and
/// one with nothing in it is left out, each with a remark.
void setLoop(MediaInfo& info, FrameRange loop, std::string origin, const std::string& file);

/// For a sampler's loop that does not run forwards.
void remarkOnLoopDirection(MediaInfo& info, const std::string& file);

struct Tag {
    std::string name;
    std::string value;
};

/// Sets the loop from LOOPSTART and its kin, in any spelling and order. Their sample counts are at
/// `tagRate`, which for Opus need not be the rate of the audio.
void setLoopFromTags(MediaInfo& info, std::span<const Tag> tags, SampleRate tagRate,
                     const std::string& file);

/// "NAME=value".
Tag parseVorbisComment(std::string_view comment);
/// Reads a Vorbis comment block, as FLAC and Opus have it too, from its vendor string on.
std::vector<Tag> parseVorbisComments(std::string_view block);

} // namespace segue

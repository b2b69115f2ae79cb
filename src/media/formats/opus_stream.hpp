#pragma once

#include "base/time.hpp"
#include "media/file_region.hpp"

#include <vector>

// Opus packets, before they are decoded. Lengths are at opusRate.
namespace segue {

inline constexpr SampleRate opusRate{48000};

/// How the packets make channels.
struct OpusLayout {
    int streams = 1;
    int coupledStreams = 0;
    /// One for each channel: in Vorbis's order, unless `isDiscrete`.
    std::vector<unsigned char> mapping;
    bool isDiscrete = false;
};

/// The one that Opus's own encoder gives a mapping family. Nothing if it has none.
std::optional<OpusLayout> standardOpusLayout(int channels, int family);

struct OpusStream {
    OpusLayout layout;
    Frames preSkip;
    /// In 1/256 dB.
    int gain = 0;
    std::vector<std::string> packets;
};

struct OggOpus {
    /// As far as it is sound.
    OpusStream stream;
    /// Of what was encoded; 0 if unknown.
    SampleRate originalRate;
    /// The comment block, from its vendor string on.
    std::string comments;
    /// Without the pre-skip and the padding.
    Frames length;
    /// Its last page was reached, with none missing on the way.
    bool isWhole = false;
    /// Another stream follows.
    bool isChained = false;
};

/// Follows RFC 7845. Nothing if the headers are not valid.
std::optional<OggOpus> readOggOpus(const FileRegion& file);

} // namespace segue

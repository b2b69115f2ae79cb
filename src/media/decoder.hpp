#pragma once

#include "base/media_source.hpp"

#include <memory>
#include <span>

namespace segue {

/// The store asks a compressed Decoder only for blocks that start at a multiple of this.
inline constexpr Frames decodeBlock{65536};
/// Seventh-order ambisonics.
inline constexpr int mostMediaChannels = 64;

/// One file in one format, before any edit. It holds no open file between calls unless it must:
/// a project may have tens of thousands.
class Decoder {
public:
    virtual ~Decoder() = default;

    /// With the exact length, and the file's own loop points.
    const MediaInfo& info() const { return info_; }
    /// As in a WAVE_FORMAT_EXTENSIBLE header; 0 for the usual layout of that many channels.
    virtual std::uint32_t channelMask() const { return 0; }
    /// Whether decoding costs so much more than copying that the result is worth keeping.
    virtual bool isCompressed() const { return true; }
    /// Whether the codec leaves an error at the file's edges, which SourceEdits::mendWrap smooths.
    virtual bool isLossy() const { return false; }
    /// If so, every sample is finite and within full scale, and nobody need look.
    virtual bool isIntegerPcm() const { return false; }

    /// Fills `interleaved`, in WAV channel order, with frames that all lie inside the file.
    /// Several threads may call it at once, and the samples do not depend on how the file is
    /// divided among calls. Throws Error for damage.
    virtual void decode(FramePos from, std::span<float> interleaved) = 0;

    /// For whoever opens it, to add what the container says: loop points and remarks.
    MediaInfo& editInfo() { return info_; }

protected:
    explicit Decoder(MediaInfo info = {}) : info_(std::move(info)) {}

    MediaInfo info_;
};

} // namespace segue

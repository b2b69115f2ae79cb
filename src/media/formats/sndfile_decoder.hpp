#pragma once

#include "media/decoder.hpp"
#include "media/file_region.hpp"

namespace segue {

/// Decodes through libsndfile, whose seeking is exact in all but Vorbis and MP3.
class SndfileDecoder final : public Decoder {
public:
    explicit SndfileDecoder(FileRegion file);

    bool isLossy() const override { return isOpus_; }
    void decode(FramePos from, std::span<float> interleaved) override;

private:
    FileRegion file_;
    bool isOpus_ = false;
};

} // namespace segue

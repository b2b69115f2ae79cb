#pragma once

#include "media/decoder.hpp"
#include "media/formats/opus_stream.hpp"

#include <mutex>

namespace segue {

/// A seek in Opus only converges on the samples of a decode from the start, and at a low bit rate
/// hardly that. So this goes on from the nearest state that it has kept.
class OpusPacketDecoder : public Decoder {
public:
    bool isLossy() const final { return true; }
    void decode(FramePos from, std::span<float> interleaved) final;

protected:
    /// The rate is one of the five that Opus decodes to.
    explicit OpusPacketDecoder(MediaInfo info) : Decoder(std::move(info)) {}

    /// Left until audio is wanted, because planning asks only for lengths.
    virtual OpusStream readPackets() const = 0;
    [[noreturn]] virtual void fail(std::string_view what) const = 0;

private:
    struct Checkpoint {
        std::size_t packet = 0;
        FramePos position;
        /// The library allows a state to be copied as bytes.
        std::vector<std::byte> state;
    };

    void load();
    void decodePacket(Checkpoint& at, std::span<float> pcm) const;

    std::mutex mutex_;
    std::vector<std::string> packets_;
    std::vector<Checkpoint> checkpoints_;
    /// Just before the end of the last call, where the next one is likely to start.
    Checkpoint latest_;
};

} // namespace segue

#include "media/output/wav_writer.hpp"

#include "base/files.hpp"
#include "media/formats/bytes.hpp"
#include "media/output/quantizer.hpp"

#include <array>
#include <bit>

namespace segue {
namespace {

constexpr std::uint64_t largestRiffNumber = 0xFFFFFFFF;

using bytes::littleEndian;

std::string riffChunk(const char* id, const std::string& body) {
    return id + littleEndian<4>(body.size()) + body + std::string(body.size() % 2, '\0');
}

std::uint64_t bytesPerFrame(const OutputSpec& spec) {
    return 2 * bytesPerSample(spec.format);
}

std::string formatChunks(const OutputSpec& spec) {
    const bool isFloat = spec.format == SampleFormat::f32;
    const std::uint64_t frame = bytesPerFrame(spec);
    const std::string common = littleEndian<2>(isFloat ? 3 : 1, 2) +
                               littleEndian<4>(spec.rate.hertz, spec.rate.hertz * frame) +
                               littleEndian<2>(frame, frame * 4);
    if (!isFloat) {
        return riffChunk("fmt ", common);
    }
    const auto length = std::min<std::uint64_t>(spec.length.count, largestRiffNumber);
    return riffChunk("fmt ", common + littleEndian<2>(0)) +
           riffChunk("fact", littleEndian<4>(length));
}

/// Every label comes first, because FFmpeg reads none after the first `ltxt`.
std::string cueChunks(const OutputSpec& spec) {
    const FramePos last{std::min<std::int64_t>(spec.length.count, largestRiffNumber)};
    std::string cues;
    std::string texts = "adtl";
    std::string regions;
    std::uint32_t id = 0;
    for (const Label& label : spec.labels) {
        if (label.at < FramePos{} || label.at > last) {
            continue;
        }
        ++id;
        cues +=
            littleEndian<4>(id, label.at.index) + "data" + littleEndian<4>(0, 0, label.at.index);
        regions += riffChunk("ltxt", littleEndian<4>(id, 0) + "rgn " + littleEndian<2>(0, 0, 0, 0));
        texts += riffChunk("labl", littleEndian<4>(id) + label.text + '\0');
    }
    return id == 0
               ? ""
               : riffChunk("cue ", littleEndian<4>(id) + cues) + riffChunk("LIST", texts + regions);
}

/// Only for a file that is meant to loop: some engines loop any WAV that has one.
std::string samplerChunk(const OutputSpec& spec) {
    if (!spec.loop || spec.loop->empty() || spec.loop->end.index > std::int64_t{1} << 32) {
        return "";
    }
    constexpr int middleC = 60;
    const int nanosecondsPerFrame = 1'000'000'000 / spec.rate.hertz;
    const std::int64_t lastFrame = spec.loop->end.index - 1;
    return riffChunk("smpl", littleEndian<4>(0, 0, nanosecondsPerFrame, middleC, 0, 0, 0, 1, 0) +
                                 littleEndian<4>(0, 0, spec.loop->begin.index, lastFrame, 0, 0));
}

/// The chunk from which DAWs take a loop's tempo. Some stretch any file that has one.
std::string acidChunk(const OutputSpec& spec) {
    if (!spec.tempo) {
        return "";
    }
    constexpr int middleC = 60;
    const Tempo& tempo = *spec.tempo;
    const double beats =
        toMilliseconds(spec.length, spec.rate).count / tempo.bar().count * tempo.beatsPerBar;
    return riffChunk(
        "acid", littleEndian<4>(0) + littleEndian<2>(middleC, 0x8000) +
                    littleEndian<4>(0, nearestFrames(beats).count) +
                    littleEndian<2>(tempo.beatValue, tempo.beatsPerBar) +
                    littleEndian<4>(std::bit_cast<std::uint32_t>(static_cast<float>(tempo.bpm))));
}

/// EBU Tech 3285, with all but the time reference and the version left blank.
std::string broadcastChunk(const OutputSpec& spec) {
    if (!spec.timestamp) {
        return "";
    }
    return riffChunk("bext", std::string(338, '\0') +
                                 littleEndian<8>(toFrames(*spec.timestamp, spec.rate).count) +
                                 littleEndian<2>(1) + std::string(254, '\0'));
}

class WavWriter final : public AudioWriter {
public:
    explicit WavWriter(const OutputSpec& spec)
        : layout_(layOutWav(spec)), frameBytes_(bytesPerFrame(spec)), length_(spec.length),
          quantizer_(spec.format, spec.rate), file_(spec.path) {}

    bool acceptsAnyOrder() const override { return true; }

    void write(FramePos at, std::span<const float> stereo) override {
        constexpr std::size_t mostSamples = 32768;
        std::array<std::byte, mostSamples * sizeof(float)> bytes;
        while (!stereo.empty()) {
            const auto part = stereo.first(std::min(stereo.size(), mostSamples));
            quantizer_.convert(at, part, bytes.data());
            file_.write(offsetOf(at), std::span(bytes).first(part.size() / 2 * frameBytes_));
            at += Frames{static_cast<std::int64_t>(part.size() / 2)};
            stereo = stereo.subspan(part.size());
        }
    }

    Clipping finish() override {
        file_.write(0, std::as_bytes(std::span(layout_.head)));
        file_.write(offsetOf(FramePos{} + length_), std::as_bytes(std::span(layout_.tail)));
        file_.commit();
        return quantizer_.clipping();
    }

private:
    std::uint64_t offsetOf(FramePos at) const {
        return layout_.head.size() + static_cast<std::uint64_t>(at.index) * frameBytes_;
    }

    WavLayout layout_;
    std::uint64_t frameBytes_;
    Frames length_;
    Quantizer quantizer_;
    OutputFile file_;
};

} // namespace

WavLayout layOutWav(const OutputSpec& spec) {
    const std::string format = formatChunks(spec) + broadcastChunk(spec);
    const std::string tail = cueChunks(spec) + samplerChunk(spec) + acidChunk(spec);
    const std::uint64_t data = static_cast<std::uint64_t>(spec.length.count) * bytesPerFrame(spec);
    const std::uint64_t riff = 4 + format.size() + 8 + data + tail.size();
    if (riff < largestRiffNumber) {
        return {"RIFF" + littleEndian<4>(riff) + "WAVE" + format + "data" + littleEndian<4>(data),
                tail};
    }
    constexpr std::uint64_t sizesChunkBytes = 36;
    const std::string elsewhere = littleEndian<4>(largestRiffNumber);
    const std::string sizes =
        littleEndian<8>(riff + sizesChunkBytes, data, spec.length.count) + littleEndian<4>(0);
    return {"RF64" + elsewhere + "WAVE" + riffChunk("ds64", sizes) + format + "data" + elsewhere,
            tail};
}

std::unique_ptr<AudioWriter> createWavWriter(const OutputSpec& spec) {
    return std::make_unique<WavWriter>(spec);
}

} // namespace segue

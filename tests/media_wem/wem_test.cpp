#include "media/wem/wem.hpp"

#include "audio_files/difference.hpp"
#include "bank_writer/wem_writer.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "base/simd.hpp"
#include "media/wem/vorbis/huffman.hpp"
#include "support/folders.hpp"

#include <gmock/gmock.h>

namespace segue::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// A tone for each channel, with bursts of noise that make Vorbis change its block size.
std::vector<float> burstyTones(std::size_t frames, int channels) {
    RandomStream random(1, 0);
    std::vector<float> samples(frames * channels);
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const std::size_t frame = i / channels;
        const double tone = std::sin(0.01 * static_cast<double>(frame * (i % channels + 1)));
        samples[i] =
            static_cast<float>(0.3 * tone + (frame % 9000 < 200 ? random.between(-0.5, 0.5) : 0));
    }
    return samples;
}

class Wem : public testing::Test {
protected:
    /// Away from the file's start, as in a bank.
    std::unique_ptr<Decoder> open(const std::string& bytes) {
        const auto path =
            scratch.write(std::to_string(++files) + ".bnk", "padding" + bytes + "more");
        return openWem(FileRegion(path).part(7, bytes.size()), 7);
    }

    static std::vector<float> decode(Decoder& decoder, std::int64_t from, std::int64_t frames) {
        std::vector<float> samples(frames * decoder.info().channels);
        decoder.decode({from}, samples);
        return samples;
    }

    static std::vector<float> decodeAll(Decoder& decoder) {
        return decode(decoder, 0, decoder.info().length.count);
    }

    static std::vector<int> integersOf(const std::vector<float>& samples) {
        std::vector<int> integers(samples.size());
        std::ranges::transform(samples, integers.begin(),
                               [](float sample) { return static_cast<int>(sample * 32768); });
        return integers;
    }

    /// In a random order, from several threads.
    static void expectAnyPartIsExact(Decoder& decoder, const std::vector<float>& whole) {
        const auto length = static_cast<std::size_t>(decoder.info().length.count);
        const std::int64_t channels = decoder.info().channels;
        ASSERT_EQ(length * channels, whole.size());
        parallelFor(40, 3, [&](std::size_t item, int) {
            RandomStream random(2, item);
            const std::size_t from = random.below(length);
            const std::size_t frames = 1 + random.below(std::min<std::size_t>(length - from, 5000));
            EXPECT_TRUE(std::ranges::equal(
                decode(decoder, static_cast<std::int64_t>(from), static_cast<std::int64_t>(frames)),
                std::span(whole).subspan(from * channels, frames * channels)))
                << frames << " frames from " << from;
        });
        EXPECT_TRUE(decodeAll(decoder) == whole);
    }

    ScratchFolder scratch;
    int files = 0;
};

TEST_F(Wem, PcmIsExactInBothByteOrders) {
    const std::vector<std::int16_t> samples{1, -2, 32767, -32768, 258, 0};
    for (const ByteOrder order : {ByteOrder::little, ByteOrder::big}) {
        const auto decoder = open(pcmWem(samples, {.channels = 2, .rate = 22050, .order = order}));
        EXPECT_EQ(decoder->info().rate.hertz, 22050);
        EXPECT_EQ(decoder->info().length.count, 3);
        EXPECT_EQ(decoder->channelMask(), 3U);
        EXPECT_THAT(integersOf(decodeAll(*decoder)), testing::ElementsAreArray(samples));
    }
}

TEST_F(Wem, LoopEndIsInclusiveAndOddChunksHaveNoPadding) {
    const std::string loops = Bytes().zeros(28).u32(1, 0).u32(0, 0, 2, 7, 0, 0).str();
    const std::string chunks = Bytes().chunk("JUNK", "odd").chunk("smpl", loops).str();
    const auto decoder = open(pcmWem(std::vector<std::int16_t>(10), {.otherChunks = chunks}));
    EXPECT_EQ(decoder->info().loop, (FrameRange{{2}, {8}}));
}

TEST_F(Wem, ImaEmitsTheHeaderSampleAndDropsTheLastNibble) {
    // From step 16: +15/8 of it, then -3/8 of step 34, then +1/8 of steps 31 and 28.
    const std::string left = Bytes().u16(1000).u8(8, 0, 0x97).zeros(31).str();
    const std::string right = Bytes().u16(32760).u8(88, 0, 0x07).zeros(30).u8(0xF0).str();
    const auto decoder = open(wemOf({.codec = 2, .channels = 2, .blockBytes = 72}, left + right));
    ASSERT_EQ(decoder->info().length.count, 64);
    EXPECT_THAT(integersOf(decode(*decoder, 0, 5)),
                ElementsAre(1000, 32760, 1030, 32767, 1018, 32767, 1021, 32767, 1024, 32767));
    EXPECT_EQ(integersOf(decode(*decoder, 63, 1))[1], 32767);
}

TEST_F(Wem, PtAdpcmPredictsFromTwoSamples) {
    // At level 2: 2*110-100 + 56 = 176. At level 4: 2*176-110 - 8 = 234. At level 3: 292 + 12.
    const std::string block = Bytes().u16(100, 110).u8(2, 0x7F, 0x09).zeros(29).str();
    const auto decoder = open(wemOf({.codec = 0x8311, .blockBytes = 36}, block + block));
    ASSERT_EQ(decoder->info().length.count, 128);
    EXPECT_THAT(integersOf(decode(*decoder, 64, 5)), ElementsAre(100, 110, 176, 234, 304));
    expectAnyPartIsExact(*decoder, decodeAll(*decoder));
}

TEST_F(Wem, VorbisMatchesLibvorbisAndIsTheSameInEveryPart) {
    for (const auto& [channels, rate, quality] : {std::tuple{2, 48000, 0.4F},
                                                  {2, 44100, -0.1F},
                                                  {2, 44100, 1.0F},
                                                  {1, 22050, 0.1F},
                                                  {1, 8000, 0.1F}}) {
        SCOPED_TRACE(rate);
        const EncodedWem wem = vorbisWem(burstyTones(30011, channels), channels, rate, quality);
        const auto decoder = open(wem.bytes);
        const std::vector<float> whole = decodeAll(*decoder);
        EXPECT_LT(largestDifference(whole, wem.decoded), 1e-6);
        expectAnyPartIsExact(*decoder, whole);
    }
}

TEST_F(Wem, VorbisPacketsThatAreCutShortLoseOnlyDetail) {
    const std::vector<float> samples = burstyTones(20000, 1);
    // At this rate the packets are standard, so both decoders see them end on the same bit.
    const EncodedWem wem = vorbisWem(samples, 1, 8000, 0.1F, 25);
    EXPECT_LT(largestDifference(decodeAll(*open(wem.bytes)), wem.decoded), 1e-6);
    EXPECT_FALSE(wem.decoded == vorbisWem(samples, 1, 8000, 0.1F).decoded);
}

TEST_F(Wem, VorbisIsTheSameWithoutAvx2) {
    const auto decoder = open(vorbisWem(burstyTones(12000, 2), 2, 48000, 0.4F).bytes);
    const std::vector<float> usual = decodeAll(*decoder);
    avx2Allowed = false;
    EXPECT_TRUE(decodeAll(*decoder) == usual);
    avx2Allowed = true;
}

TEST_F(Wem, OpusEqualsADecodeFromTheStartInEveryPart) {
    for (const int codec : {0x3039, 0x3040, 0x3041}) {
        SCOPED_TRACE(codec);
        const EncodedWem wem = opusWem(burstyTones(40007, 1), 1, codec);
        expectAnyPartIsExact(*open(wem.bytes), wem.decoded);
    }
}

TEST_F(Wem, SurroundOpusComesOutInWavOrder) {
    for (const int codec : {0x3040, 0x3041}) {
        const EncodedWem wem = opusWem(burstyTones(500, 6), 6, codec);
        const float* opus = &wem.decoded[6 * 400];
        EXPECT_THAT(decode(*open(wem.bytes), 400, 1),
                    ElementsAre(opus[0], opus[2], opus[1], opus[5], opus[3], opus[4]));
    }
}

TEST_F(Wem, LibvorbisencYieldsEveryCodebook) {
    for (unsigned id = 0; id < wem::codebookCount; ++id) {
        EXPECT_GT(wem::HuffmanBook::withId(id).dimensions(), 0U) << id;
    }
}

TEST_F(Wem, NamesAPlatformCodecAsMissingMedia) {
    for (const auto& [codec, name] :
         {std::pair{0xAAC0, "AAC"}, {0x166, "XMA"}, {0xFFFC, "ATRAC9"}}) {
        try {
            open(wemOf({.codec = codec}, "audio"));
            ADD_FAILURE() << name;
        } catch (const Error& error) {
            EXPECT_EQ(error.diagnostic.kind, DiagnosticKind::missingMedia);
            EXPECT_THAT(error.what(), HasSubstr(name));
        }
    }
}

TEST_F(Wem, ACutOffFileIsNamedWithTheOffsetInItsBank) {
    const std::string whole = pcmWem(std::vector<std::int16_t>(100));
    EXPECT_THAT([&] { open(whole.substr(0, 100)); },
                ThrowsMessage<Error>(AllOf(HasSubstr("1.bnk"), HasSubstr("offset 59"),
                                           HasSubstr("200 bytes, of which only 48"))));
}

TEST_F(Wem, AHeaderThatClaimsMoreFramesThanThePacketsHoldIsDamage) {
    const std::vector<float> samples = burstyTones(3000, 1);
    for (std::string bytes :
         {vorbisWem(samples, 1, 22050, 0.1F).bytes, opusWem(samples, 1, 0x3041).bytes}) {
        bytes.replace(20 + 0x18, 4, Bytes().u32(9000).str());
        EXPECT_THAT([&] { decodeAll(*open(bytes)); }, ThrowsMessage<Error>(HasSubstr("offset")));
    }
}

} // namespace
} // namespace segue::test

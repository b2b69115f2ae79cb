#include "media/wem/vorbis/codebooks.hpp"

#include "base/diagnostics.hpp"

#include <fmt/format.h>
#include <vorbis/vorbisenc.h>

#include <array>
#include <cmath>
#include <mutex>

namespace segue::wem {
namespace {

float readPackedFloat(BitReader& in) {
    const auto mantissa = static_cast<float>(in.read(21));
    const int exponent = static_cast<int>(in.read(10)) - 788;
    return std::ldexp(in.flag() ? -mantissa : mantissa, exponent);
}

std::vector<std::uint8_t> readCodeLengths(BitReader& in, std::size_t entries) {
    std::vector<std::uint8_t> lengths;
    if (const bool ordered = in.flag(); ordered) {
        for (unsigned length = in.read(5) + 1; lengths.size() < entries && length <= 32; ++length) {
            lengths.resize(lengths.size() + in.read(bitsFor(entries - lengths.size())), length);
        }
        return lengths;
    }
    const bool sparse = in.flag();
    while (lengths.size() < entries) {
        lengths.push_back(!sparse || in.flag() ? in.read(5) + 1 : 0);
    }
    return lengths;
}

/// Follows section 3.2.1 of the Vorbis I specification. The vectors of libvorbis's own books all
/// lie on a lattice, and none accumulates.
Codebook readCodebook(BitReader& in) {
    in.skip(24);
    Codebook book{.dimensions = in.read(16)};
    const std::uint32_t entries = in.read(24);
    book.codeLengths = readCodeLengths(in, entries);
    if (in.read(4) != 0) {
        const float lowest = readPackedFloat(in);
        const float step = readPackedFloat(in);
        const unsigned valueBits = in.read(4) + 1;
        in.skip(1);
        book.lattice.resize(
            static_cast<std::size_t>(std::pow(entries + 0.5, 1.0 / book.dimensions)));
        for (float& value : book.lattice) {
            value = static_cast<float>(in.read(valueBits)) * step + lowest;
        }
    }
    return book;
}

/// An encoder's settings, which hold its books. They are empty if it refuses them.
struct EncoderInfo {
    explicit EncoderInfo(const EncoderSettings& settings) {
        vorbis_info_init(&info);
        const auto [channels, rate, quality, bitrate] = settings;
        valid = (bitrate != 0 ? vorbis_encode_init(&info, channels, rate, -1, bitrate, -1)
                              : vorbis_encode_init_vbr(&info, channels, rate, quality)) == 0;
    }
    ~EncoderInfo() { vorbis_info_clear(&info); }
    EncoderInfo(const EncoderInfo&) = delete;
    EncoderInfo& operator=(const EncoderInfo&) = delete;

    vorbis_info info{};
    bool valid = false;
};

/// Writing headers takes a running encoder, though it reads only the settings. Starting one costs
/// ten times as much as the rest, so the smallest is started once and lent each of the settings.
class HeaderWriter {
public:
    HeaderWriter() : running_(own_.valid && vorbis_analysis_init(&encoder_, &own_.info) == 0) {}
    ~HeaderWriter() { vorbis_dsp_clear(&encoder_); }
    HeaderWriter(const HeaderWriter&) = delete;
    HeaderWriter& operator=(const HeaderWriter&) = delete;

    /// Empty if the settings are refused.
    std::string setupHeader(const EncoderSettings& settings) {
        EncoderInfo lent(settings);
        if (!lent.valid || !running_) {
            return "";
        }
        const std::scoped_lock lock(mutex_);
        vorbis_comment noComments{};
        std::array<ogg_packet, 3> headers{};
        auto& [identification, comments, setup] = headers;
        encoder_.vi = &lent.info;
        vorbis_analysis_headerout(&encoder_, &noComments, &identification, &comments, &setup);
        encoder_.vi = &own_.info;
        return {setup.packet, setup.packet + setup.bytes};
    }

private:
    EncoderInfo own_{{.channels = 1, .rate = 8000, .quality = 0, .bitrate = 0}};
    vorbis_dsp_state encoder_{};
    bool running_;
    std::mutex mutex_;
};

const std::vector<Codebook>& codebooksOf(std::size_t settings) {
    struct Entry {
        std::once_flag made;
        std::vector<Codebook> books;
    };
    static std::vector<Entry> cache(encoderSettings().size());
    static HeaderWriter writer;
    Entry& entry = cache[settings];
    std::call_once(entry.made, [&] {
        std::string storage;
        BitReader in(writer.setupHeader(encoderSettings()[settings]), storage);
        in.skip(7 * 8); // The packet's type, and "vorbis".
        entry.books = readCodebooks(in);
    });
    return entry.books;
}

} // namespace

std::vector<Codebook> readCodebooks(BitReader& setup) {
    std::vector<Codebook> books(setup.read(8) + 1);
    std::ranges::generate(books, [&] { return readCodebook(setup); });
    return books;
}

const Codebook& wwiseCodebook(unsigned id) {
    const CodebookSource& source = codebookSources()[id];
    const std::vector<Codebook>& books = codebooksOf(source.settings);
    if (source.positionInHeader < books.size() &&
        books[source.positionInHeader].codeLengths.size() == source.entries) {
        return books[source.positionInHeader];
    }
    throw Error({.kind = DiagnosticKind::missingMedia,
                 .message = fmt::format("the installed {} does not have Vorbis codebook {}",
                                        vorbis_version_string(), id),
                 .cure = "build Segue against libvorbis 1.3.7"});
}

} // namespace segue::wem

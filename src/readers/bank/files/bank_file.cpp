#include "readers/bank/files/bank_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace segue::bank {
namespace {

constexpr std::uint64_t chunkHeaderBytes = 8;
constexpr std::array<std::uint32_t, 25> knownVersions{112, 113, 118, 120, 122, 125, 126, 128, 129,
                                                      132, 134, 135, 136, 140, 141, 144, 145, 150,
                                                      152, 154, 168, 169, 170, 171, 172};

void checkVersion(std::uint32_t version, const std::string& file) {
    if (std::ranges::binary_search(knownVersions, version)) {
        return;
    }
    const char* remark = version > 1000 ? ", which suggests a modified engine or a scrambled header"
                         : version > knownVersions.back() ? ", which is newer than Segue knows"
                                                          : "";
    throw Error(
        {.kind = DiagnosticKind::unknownVersion,
         .message = fmt::format("the bank's version is {}{}; Segue reads those of Wwise "
                                "2014.1 to 2025.1 (versions {} to {})",
                                version, remark, knownVersions.front(), knownVersions.back()),
         .file = file,
         .cure = "open the Wwise project instead"});
}

BankHeader readHeader(const InputFile& input, const Place& place) {
    constexpr std::uint64_t headerBytes = chunkHeaderBytes + 16;
    const std::string bytes = readBytes(input, place.file, place.offset, headerBytes);
    if (!bytes.starts_with("BKHD")) {
        refuseLfsPointer(readBytes(input, place.file, 0, std::min<std::uint64_t>(input.size(), 64)),
                         toPath(place.file));
        throwDamage(place.file, place.offset, "a SoundBank starts with BKHD, and this does not");
    }
    // The header chunk is short, so its size has its zeros at the significant end.
    const bool bigEndian = bytes[4] == 0 && bytes[5] == 0 && (bytes[6] != 0 || bytes[7] != 0);
    BankHeader header{.format = {.order = bigEndian ? ByteOrder::big : ByteOrder::little}};
    ByteReader in(bytes, place.file, place.offset, header.format.order);
    in.skip(chunkHeaderBytes);
    const std::uint32_t version = in.u32();
    checkVersion(version, place.file);
    header.format.version = static_cast<int>(version);
    header.id = in.u32();
    header.language = in.u32();
    header.format.hasFeedback = (in.u32() & 1) != 0 && version <= 126;
    return header;
}

void indexMedia(BankFile& bank, const Chunk& index, const Place& data) {
    for (ByteReader in = bank.reader(index); in.remaining() > 0;) {
        const ShortId id = in.u32();
        const std::uint64_t offset = in.u32();
        const std::uint64_t size = in.u32();
        if (offset + size > data.size) {
            in.fail(fmt::format("media {} lies outside the DATA chunk", id));
        }
        if (size > 0) {
            bank.media.emplace_back(id, Place{bank.file, data.offset + offset, size});
        }
    }
}

bool isTag(std::string_view tag) {
    return std::ranges::all_of(tag, [](char c) { return c >= ' ' && c <= '~'; });
}

} // namespace

BankHeader readBankHeader(const Place& place) {
    return readHeader(InputFile(toPath(place.file)), place);
}

BankFile readBankFile(const Place& place) {
    const InputFile input(toPath(place.file));
    BankFile bank{.file = place.file, .header = readHeader(input, place)};
    Chunk mediaIndex;
    Place data;
    const std::uint64_t end = place.size == 0 ? input.size() : place.offset + place.size;
    for (std::uint64_t at = place.offset; at < end;) {
        const std::string head = readBytes(input, place.file, at, chunkHeaderBytes);
        ByteReader in(head, place.file, at, bank.header.format.order);
        const std::string_view tag = in.take(4);
        const std::uint64_t size = in.u32();
        const std::uint64_t body = in.offset();
        if (!isTag(tag)) {
            throwDamage(place.file, at, "no chunk starts here");
        }
        if (body + size > end) {
            throwDamage(place.file, at,
                        fmt::format("the {} chunk has {} bytes, but the bank ends at offset {}",
                                    tag, size, end));
        }
        if (tag == "BKHD" && at != place.offset) {
            throw Error({.kind = DiagnosticKind::badSource,
                         .message = fmt::format(
                             "holds more than one bank: a second starts at offset {}", at),
                         .file = place.file,
                         .cure = "give each bank a file of its own, or put them in a .pck"});
        }
        Chunk* kept = tag == "HIRC"   ? &bank.objects
                      : tag == "STMG" ? &bank.globalSettings
                      : tag == "DIDX" ? &mediaIndex
                                      : nullptr;
        if (kept != nullptr) {
            *kept = {readBytes(input, place.file, body, size), body};
        } else if (tag == "DATA") {
            data = {place.file, body, size};
        }
        at = body + size;
    }
    indexMedia(bank, mediaIndex, data);
    return bank;
}

} // namespace segue::bank

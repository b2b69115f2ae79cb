#include "media/formats/riff.hpp"

#include "base/limits.hpp"
#include "media/formats/bytes.hpp"

#include <algorithm>

namespace segue {
namespace {

constexpr std::uint64_t chunkHeaderBytes = 8;
/// In place of a size: see `ds64`, or else the writer could not seek back to fill it in.
constexpr std::uint32_t unknownChunkSize = 0xFFFFFFFF;
/// Each marker may have a label, a note and a length.
constexpr std::size_t mostChunks = 3 * limits::voicesPerRender;

bool isChunkId(std::string_view id) {
    return id.size() == 4 && id[0] != ' ' &&
           std::ranges::all_of(id, [](char c) { return c >= ' ' && c <= '~'; });
}

bool chunkFitsAt(const FileRegion& file, std::uint64_t offset) {
    const std::string header = file.bytes(offset, chunkHeaderBytes);
    return isChunkId(bytes::slice(header, 0, 4)) &&
           offset + chunkHeaderBytes + bytes::little<std::uint32_t>(header, 4) <= file.size();
}

std::uint64_t dataChunkSize(const FileRegion& file, const std::vector<RiffChunk>& before,
                            std::uint64_t body, std::uint32_t stated) {
    const RiffChunk* sizes = findChunk(before, "ds64");
    std::uint64_t size = stated;
    if (stated == unknownChunkSize) {
        size = sizes != nullptr ? bytes::little<std::uint64_t>(sizes->body.bytes(0, 16), 8) : 0;
    }
    const bool neverFilledIn = size == 0 && !chunkFitsAt(file, body);
    return neverFilledIn ? file.size() - body : size;
}

/// How much audio there is from `end`, where the data chunk claims to stop. None if what follows is
/// a chunk, a tag, padding or a few stray bytes.
std::uint64_t audioAfter(const FileRegion& file, std::uint64_t end) {
    constexpr std::uint64_t mostStrayBytes = 1024;
    constexpr std::uint64_t longestTrailer = 1 << 20;
    constexpr std::array<std::string_view, 9> trailers{"LIST", "smpl", "cue ", "bext", "iXML",
                                                       "acid", "id3 ", "ID3",  "APET"};
    if (end >= file.size() || file.size() - end <= mostStrayBytes || chunkFitsAt(file, end) ||
        chunkFitsAt(file, end + 1)) {
        return 0;
    }
    const std::string next = file.bytes(end, 5);
    const std::uint64_t from = std::max(end, file.size() - std::min(file.size(), longestTrailer));
    const std::string last = file.bytes(from, longestTrailer);
    std::uint64_t stop = file.size();
    for (const std::string_view id : trailers) {
        if (next.find(id) != std::string::npos) {
            return 0;
        }
        if (const auto at = last.find(id);
            at != std::string::npos && chunkFitsAt(file, from + at)) {
            stop = std::min(stop, from + at);
        }
    }
    return from == end && last.find_first_not_of('\0') >= stop - end ? 0 : stop - end;
}

std::vector<RiffChunk> chunksFrom(const FileRegion& file, std::uint64_t offset) {
    std::vector<RiffChunk> chunks;
    bool hasData = false;
    while (chunks.size() < mostChunks) {
        const std::string header = file.bytes(offset, chunkHeaderBytes);
        if (header.size() < chunkHeaderBytes || !isChunkId(header.substr(0, 4))) {
            break;
        }
        const std::uint64_t body = offset + chunkHeaderBytes;
        std::uint64_t size = bytes::little<std::uint32_t>(header, 4);
        std::uint64_t unstated = 0;
        if (header.starts_with("data") && !hasData) {
            size = dataChunkSize(file, chunks, body, static_cast<std::uint32_t>(size));
            unstated = size < file.size() ? audioAfter(file, body + size) : 0;
            size += unstated;
            hasData = true;
        }
        chunks.push_back(
            {header.substr(0, 4), file.part(body, size), size > file.size() - body, unstated > 0});
        offset = body + chunks.back().body.size();
        // An odd chunk is followed by a pad byte, which some writers leave out.
        if (size % 2 == 1 && (chunkFitsAt(file, offset + 1) || !isChunkId(file.bytes(offset, 4)))) {
            ++offset;
        }
    }
    return chunks;
}

} // namespace

bool isWav(std::string_view start) {
    return (start.starts_with("RIFF") || start.starts_with("RF64") || start.starts_with("BW64")) &&
           bytes::slice(start, 8, 4) == "WAVE";
}

std::vector<RiffChunk> wavChunks(const FileRegion& file) {
    return chunksFrom(file, 12);
}

std::vector<RiffChunk> listChunks(const RiffChunk& list) {
    return chunksFrom(list.body, 4);
}

const RiffChunk* findChunk(const std::vector<RiffChunk>& chunks, std::string_view id) {
    const auto chunk = std::ranges::find(chunks, id, &RiffChunk::id);
    return chunk == chunks.end() ? nullptr : &*chunk;
}

} // namespace segue

#pragma once

#include "media/file_region.hpp"

#include <vector>

namespace segue {

struct RiffChunk {
    std::string id;
    /// As much of it as the file has.
    FileRegion body;
    /// The file ends before the chunk does.
    bool truncated = false;
    /// It is the data chunk, and more audio followed the size that it stated.
    bool understated = false;
};

/// Whether `start`, the first bytes of a file, begins a little-endian WAV: RIFF, RF64 or BW64.
bool isWav(std::string_view start);

/// The chunks of a WAV, in file order. The size in its header is ignored, being often wrong.
std::vector<RiffChunk> wavChunks(const FileRegion& file);

/// The chunks inside a LIST, after its type.
std::vector<RiffChunk> listChunks(const RiffChunk& list);

/// The first with that id, or null.
const RiffChunk* findChunk(const std::vector<RiffChunk>& chunks, std::string_view id);

} // namespace segue

#pragma once

#include "base/byte_reader.hpp"
#include "base/diagnostics.hpp"
#include "base/short_id.hpp"

#include <vector>

namespace segue::bank {

inline constexpr ShortId initBankId = hashName("Init");

/// What the layout of a bank's fields depends on.
struct Format {
    int version = 0;
    ByteOrder order = ByteOrder::little;
    /// Up to Wwise 2017.1, nodes and busses may end in a motion bus.
    bool hasFeedback = false;
};

/// A run of bytes in a file. A size of 0 means the whole file.
struct Place {
    std::string file;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
};

struct BankHeader {
    Format format;
    ShortId id = 0;
    /// A hashed name, or before Wwise 2017.1 an index.
    std::uint32_t language = 0;

    bool isLocalized() const { return language != 0 && language != hashName("SFX"); }
};

struct Chunk {
    std::string bytes;
    std::uint64_t offset = 0;
};

/// One bank, divided into its chunks. Its audio stays on disk.
struct BankFile {
    std::string file;
    BankHeader header;
    Chunk objects;
    Chunk globalSettings;
    std::vector<std::pair<ShortId, Place>> media;

    ByteReader reader(const Chunk& chunk) const {
        return {chunk.bytes, file, chunk.offset, header.format.order};
    }
};

/// These two throw Error for damage, and for a version whose layout is unknown.
BankHeader readBankHeader(const Place& place);
BankFile readBankFile(const Place& place);

} // namespace segue::bank

#pragma once

#include "app/source.hpp"

namespace segue {

/// One format. To add another, write its reader under readers/ and list it in readers.cpp.
struct Reader {
    SourceKind kind;
    /// Goes by the name alone.
    bool (*owns)(const std::filesystem::path& file);
    /// Throws Error.
    Score (*read)(const std::filesystem::path& path, const SourceOptions& options,
                  MediaCatalog& media, Diagnostics& diagnostics);
};

/// Null if the file is of no format that Segue reads.
const Reader* readerOf(const std::filesystem::path& file);
const Reader& readerOf(SourceKind kind);

} // namespace segue

#pragma once

#include "readers/bank/files/bank_file.hpp"

namespace segue::bank {

/// A bank or a .wem, loose or in a package.
struct StoredFile {
    ShortId id = 0;
    Place place;
    /// Empty for one that all languages share.
    std::string language;
};

/// The table of contents of a .pck.
struct Package {
    std::vector<StoredFile> banks;
    std::vector<StoredFile> streams;
};

/// Throws Error.
Package readPackage(const std::string& file);

} // namespace segue::bank

#pragma once

#include "readers/bank/bank_reader.hpp"
#include "readers/bank/files/package.hpp"

#include <set>

namespace segue::bank {

/// The files of one platform, in one language.
struct BankFolder {
    /// Where Init.bnk is, or would be.
    std::filesystem::path root;
    /// Those that were asked for, and Init.bnk.
    std::vector<StoredFile> banks;
    /// The other banks of the same build, which may hold what those lack.
    std::vector<StoredFile> neighbours;
    /// Loose ones come ahead of those in packages.
    std::vector<StoredFile> streams;
    /// SoundbanksInfo, and the .xml, .json and .txt files that are named after banks.
    std::vector<std::filesystem::path> metadata;
    /// Every bank and package that was found, in any language and in any state.
    std::vector<std::string> files;
    /// The ids of those banks, if the whole of `root` was asked for.
    std::optional<std::set<ShortId>> wholeBuild;
    std::string language;
    /// Packages that could not be read, and copies of banks that were left out.
    std::vector<Diagnostic> problems;
};

/// Throws Error if `source` has no banks, or none for the platform or language that is asked for.
BankFolder findBankFiles(const std::filesystem::path& source, const BankOptions& options);

} // namespace segue::bank

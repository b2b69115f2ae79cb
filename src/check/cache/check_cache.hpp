#pragma once

#include "check/cache/ledger.hpp"
#include "check/check.hpp"

namespace segue {

/// All that one check of a source hands on to the next.
struct CheckCache {
    /// Without a cache folder, nothing is read or written.
    CheckCache(const CheckSource& source, const CheckOptions& options);

    void save() const;

    Fingerprinter fingerprinter;
    /// Packed faults, by the fingerprint of their window. They outlast edits to the Score.
    CacheFile verdicts;
    Ledger ledger;
};

} // namespace segue

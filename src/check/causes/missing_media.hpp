#pragma once

#include "check/check.hpp"

#include <set>

namespace segue {

/// Finds the media, under what was searched, that cannot play.
class MissingMedia {
public:
    /// Both must outlive it.
    MissingMedia(const CheckSource& source, const SearchOptions& search)
        : source_(source), search_(search) {}

    /// Adds one finding for each reason. A later call does not open again what could play.
    void addTo(CheckReport& report);

private:
    const CheckSource& source_;
    const SearchOptions& search_;
    std::set<MediaIndex> playable_;
};

} // namespace segue

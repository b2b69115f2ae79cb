#pragma once

#include "app/options.hpp"
#include "capi/report.hpp"

#include <mutex>

struct segue_options : segue::Options {};

struct segue_source {
    /// Shared with its sessions.
    std::shared_ptr<const segue::Source> source;

    /// Listing a studio's project takes time that a render should not wait for.
    mutable std::once_flag objectsListed;
    mutable std::vector<segue_object> objects;
    mutable segue::capi::TextStore texts;
    mutable std::once_flag jsonListed;
    mutable std::string json;
};

namespace segue::capi {

inline segue_options orDefaults(const segue_options* options) {
    return options != nullptr ? *options : segue_options{};
}

/// Adds what there is to say about the choice to `report`. Throws Error.
Target findTarget(const Source& source, std::string_view typed, segue_report& report);

/// Plans and renders, and adds the markers and the diagnostics to `report`. Throws Error.
void renderTarget(const Source& source, std::string_view typed, const segue_options& options,
                  const Progress& progress, segue_report& report);

/// `callback` may be null.
Progress progressOf(segue_progress callback, void* userData);

/// Throws Error for a time that is negative, too long or not a number.
Milliseconds checkedSeconds(double seconds, const char* name);

} // namespace segue::capi

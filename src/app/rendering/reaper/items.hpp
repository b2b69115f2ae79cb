#pragma once

#include "app/planning/plan.hpp"

#include <set>

namespace segue {

/// One straight run through a file.
struct ReaperItem {
    struct Point {
        /// From the start of the item.
        Frames at;
        double gain = 0;
    };

    FrameRange span;
    Milliseconds offset;
    double speed = 1;
    /// Straight lines between them, from its start to its end.
    std::vector<Point> gains;
};

/// One for each pass of its loop, and for each speed that it takes, inside the plan's range.
std::vector<ReaperItem> itemsOf(const Plan& plan, const Voice& voice, const MediaInfo& info);

/// What shapes the voice's sound, and is not in its items.
std::set<std::string> notCarriedOf(const Plan& plan, const Voice& voice, const MediaInfo& info);

} // namespace segue

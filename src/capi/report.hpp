#pragma once

#include "segue.h"

#include "timeline/timeline.hpp"

#include <deque>
#include <functional>
#include <span>

namespace segue::capi {

/// Owns strings that C structs point into.
class TextStore {
public:
    const char* keep(std::string_view text) { return texts_.emplace_back(text).c_str(); }
    void clear() { texts_.clear(); }

private:
    std::deque<std::string> texts_;
};

/// Null past the end.
template <typename T>
const T* itemAt(const std::vector<T>& items, std::size_t index) {
    return index < items.size() ? &items[index] : nullptr;
}

[[noreturn]] void throwInvalid(std::string message, std::string cure = "");

/// Passes on an argument that must not be null.
template <typename T>
T* required(T* argument, const char* name) {
    if (argument == nullptr) {
        throwInvalid(std::string(name) + " is NULL");
    }
    return argument;
}

/// Runs the body of an exported function, and turns all that it adds or throws into a status.
/// `report` may be null.
segue_status guarded(segue_report* report, const std::function<void(segue_report&)>& work) noexcept;

} // namespace segue::capi

struct segue_report {
    void add(std::span<const segue::Diagnostic> more);
    void add(std::span<const segue::Marker> more, segue::FramePos origin);

    const char* message = "";
    std::vector<segue_diagnostic> diagnostics;
    std::vector<segue_marker> markers;
    std::string json;
    segue::capi::TextStore texts;
};

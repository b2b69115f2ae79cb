#include "app/script/script.hpp"

#include "app/names/names.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace segue {
namespace {

template <typename Item>
void replaceByName(std::vector<Item>& items, const std::vector<Item>& more,
                   std::string Item::* name) {
    items.insert(items.end(), more.begin(), more.end());
    std::unordered_set<std::string> seen;
    std::vector<Item> latest;
    for (auto item = items.rbegin(); item != items.rend(); ++item) {
        if (seen.insert(foldName((*item).*name)).second) {
            latest.push_back(std::move(*item));
        }
    }
    items.assign(latest.rbegin(), latest.rend());
}

} // namespace

void addChanges(Script& script, const Script& more) {
    replaceByName(script.set, more.set, &Change::name);
    replaceByName(script.cycles, more.cycles, &Cycle::name);
    replaceByName(script.picks, more.picks, &Pick::object);
    script.at.insert(script.at.end(), more.at.begin(), more.at.end());
}

Error twoCyclesOf(const std::string& name) {
    return Error({.kind = DiagnosticKind::usage,
                  .message = "has two cycles",
                  .object = name,
                  .cure = "keep one, with all the values in it"});
}

Change parseChange(std::string_view text) {
    const auto equals = text.find('=');
    Change change{std::string(trim(text.substr(0, equals)))};
    if (equals != std::string_view::npos) {
        change.value = trim(text.substr(equals + 1));
    }
    if (change.name.empty() || change.value == "") {
        throw Error({.kind = DiagnosticKind::badValue,
                     .message = fmt::format("\"{}\" lacks a {}", text,
                                            change.name.empty() ? "name" : "value"),
                     .cure = "write NAME=VALUE, with no space around the \"=\""});
    }
    return change;
}

std::string formatChange(const Change& change) {
    return change.value ? change.name + '=' + *change.value : change.name;
}

void refusePastDurationLimit(Milliseconds time, std::string_view what) {
    if (std::isnan(time.count) || time.count < 0 || time > limits::duration) {
        throw Error({.kind = DiagnosticKind::limit,
                     .message = fmt::format("{} is past the limit of {} hours", what,
                                            limits::duration.seconds() / 3600),
                     .cure = "give a shorter time"});
    }
}

std::string formatExactTime(Milliseconds time) {
    auto text = fmt::format("{:.7f}", time.seconds());
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) {
        text.pop_back();
    }
    return text + 's';
}

Milliseconds shortestTime(FramePos at, SampleRate rate) {
    const double exact = toMilliseconds(at, rate).seconds();
    for (int digits = 0; digits < 7; ++digits) {
        const double scale = std::pow(10, digits);
        const auto time = fromSeconds(std::round(exact * scale) / scale);
        // A time midway between two frames could fall on the other once it has been text.
        if (std::abs(time.seconds() - exact) * rate.hertz < 0.49) {
            return time;
        }
    }
    return fromSeconds(exact);
}

} // namespace segue

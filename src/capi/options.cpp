#include "base/files.hpp"
#include "base/limits.hpp"
#include "capi/handles.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace segue::capi {
namespace {

Change checkedChange(std::string_view text) {
    try {
        return parseChange(text);
    } catch (const Error& error) {
        throwInvalid(error.diagnostic.message, error.diagnostic.cure);
    }
}

} // namespace

Milliseconds checkedSeconds(double seconds, const char* name) {
    if (std::isnan(seconds) || seconds < 0 || fromSeconds(seconds) > limits::duration) {
        throwInvalid(fmt::format("{} is {}", name, seconds),
                     fmt::format("give a number from 0 to {}", limits::duration.seconds()));
    }
    return fromSeconds(seconds);
}

} // namespace segue::capi

using segue::capi::guarded;
using segue::capi::required;

segue_options* segue_options_create() {
    segue_options* options = nullptr;
    guarded(nullptr, [&](segue_report&) { options = new segue_options; });
    return options;
}

void segue_options_destroy(segue_options* options) {
    delete options;
}

segue_status segue_options_set(segue_options* options, const char* name, const char* value,
                               segue_report* report) {
    return guarded(report, [&](segue_report&) {
        try {
            segue::setOption(*required(options, "options"), required(name, "name"),
                             {fmt::format("the option \"{}\"", required(name, "name")),
                              required(value, "value")});
        } catch (const segue::Error& error) {
            if (error.diagnostic.kind == segue::DiagnosticKind::usage) {
                segue::capi::throwInvalid(error.diagnostic.message, error.diagnostic.cure);
            }
            throw;
        }
    });
}

segue_status segue_options_at(segue_options* options, double seconds, const char* change,
                              segue_report* report) {
    return guarded(report, [&](segue_report&) {
        required(options, "options")
            ->job.script.at.push_back({segue::capi::checkedSeconds(seconds, "seconds"),
                                       segue::capi::checkedChange(required(change, "change"))});
    });
}

#include "base/files.hpp"
#include "base/limits.hpp"
#include "capi/handles.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>

namespace segue::capi {
namespace {

Change checkedChange(std::string_view text) {
    try {
        return parseChange(text);
    } catch (const Error& error) {
        throwInvalid(error.diagnostic.message, error.diagnostic.cure);
    }
}

/// The text that an option was given, as each kind of value. All throw Error.
struct OptionValue {
    std::string_view name;
    std::string_view text;

    [[noreturn]] void refuse(std::string_view wanted) const {
        throwInvalid(fmt::format(R"(the option "{}" does not take "{}")", name, text),
                     fmt::format("give {}", wanted));
    }

    template <typename Integer>
    Integer integer(Integer least, Integer most) const {
        Integer value{};
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error != std::errc{} || end != text.data() + text.size() || value < least ||
            value > most) {
            refuse(fmt::format("a whole number from {} to {}", least, most));
        }
        return value;
    }

    Milliseconds time() const {
        const std::optional<Milliseconds> parsed = parseTime(text);
        if (!parsed || *parsed > limits::duration) {
            refuse("a time such as 90s, 2m or 1:30, up to " + formatTime(limits::duration));
        }
        return *parsed;
    }

    /// `words` are in the order of the values.
    template <typename Choice>
    Choice choice(OptionWords words) const {
        const auto* found = std::ranges::find(words, text);
        if (found == words.end()) {
            refuse(fmt::format("one of: {}", fmt::join(words, ", ")));
        }
        return static_cast<Choice>(found - words.begin());
    }

    Change setting() const {
        Change change = checkedChange(text);
        if (!change.value) {
            refuse("NAME=VALUE");
        }
        return change;
    }
};

using Setter = void (*)(segue_options& to, const OptionValue& value);

const std::map<std::string_view, Setter>& setters() {
    using O = segue_options&;
    using V = const OptionValue&;
    constexpr int mostJobs = 1024;
    static const std::map<std::string_view, Setter> byName{
        {"platform", [](O to, V value) { to.source.platform = value.text; }},
        {"language", [](O to, V value) { to.source.language = value.text; }},
        {"media", [](O to, V value) { to.source.mediaFolders.push_back(toPath(value.text)); }},
        {"jobs",
         [](O to, V value) { to.source.jobs = to.render.jobs = value.integer(0, mostJobs); }},
        {"rate",
         [](O to, V value) {
             to.plan.rate = {value.integer(limits::lowestRate.hertz, limits::highestRate.hertz)};
         }},
        {"seed", [](O to, V value) { to.script.seed = value.integer<std::uint64_t>(0, ~0ULL); }},
        {"set", [](O to, V value) { to.script.set.push_back(value.setting()); }},
        {"from", [](O to, V value) { to.script.from = value.time(); }},
        {"script", [](O to, V value) { to.script = readScript(toPath(value.text)); }},
        {"length",
         [](O to, V value) {
             to.script.length = value.time();
             to.script.loops.reset();
         }},
        {"loops",
         [](O to, V value) {
             to.script.loops = value.integer(1, mostLoops);
             to.script.length.reset();
         }},
        {"fade-out", [](O to, V value) { to.script.fadeOut = value.time(); }},
        {"format",
         [](O to, V value) { to.render.format = value.choice<SampleFormat>(sampleFormatWords); }},
        {"loop", [](O to, V value) { to.plan.loop = value.choice<bool>({"false", "true"}); }},
        {"stems", [](O to, V value) { to.render.stems = value.choice<Stems>(stemsWords); }},
    };
    return byName;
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
        const auto setter = segue::capi::setters().find(required(name, "name"));
        if (setter == segue::capi::setters().end()) {
            segue::capi::throwInvalid(fmt::format(R"(there is no option "{}")", name),
                                      "segue.h lists them");
        }
        setter->second(*required(options, "options"), {name, required(value, "value")});
    });
}

segue_status segue_options_at(segue_options* options, double seconds, const char* change,
                              segue_report* report) {
    return guarded(report, [&](segue_report&) {
        required(options, "options")
            ->script.at.push_back({segue::capi::checkedSeconds(seconds, "seconds"),
                                   segue::capi::checkedChange(required(change, "change"))});
    });
}

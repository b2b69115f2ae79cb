#include "app/options.hpp"

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <charconv>

namespace segue {
namespace {

using To = Options&;
using Given = const OptionValue&;

bool isOn(Given value) {
    return value.choice({"false", "true"}) == 1;
}

void setShard(To to, Given value) {
    const std::vector<std::string_view> parts = split(value.text, '/');
    const double index = parts.size() == 2 ? parseNumber(parts[0]).value_or(0) : 0;
    const double count = parts.size() == 2 ? parseNumber(parts[1]).value_or(0) : 0;
    if (index < 1 || index > count || count > 10'000 || index != std::floor(index) ||
        count != std::floor(count)) {
        throw value.refusal("give a part and the number of parts, from 1/4 to 4/4 for example");
    }
    to.check.shard = {static_cast<int>(index), static_cast<int>(count)};
}

void setFailOn(To to, Given value) {
    const std::size_t level = value.choice({"note", "warning", "error", "never"});
    to.check.failOn = level < 3 ? std::optional(static_cast<Severity>(level)) : std::nullopt;
}

void setTolerance(To to, Given value) {
    const Tolerance usual;
    const double decibels = value.number(-200, 0);
    to.diff.tolerance = {{decibels},
                         {usual.floor.value + std::min(0.0, decibels - usual.relative.value)}};
}

Timecode timecodeOf(Given value) {
    const std::optional<Timecode> time = parseTimecode(value.text);
    if (!time) {
        throw value.refusal("give a time such as 12.5s, 14:03:22 or 01:00:00:00");
    }
    return *time;
}

void setTimestamp(To to, Given value) {
    const Timecode time = timecodeOf(value);
    if (time.clock.count < 0 || time.clock > fromSeconds(86'400)) {
        throw value.refusal("give a time of day");
    }
    to.job.renderOptions.timestamp = time;
}

void addGroup(To to, Given value) {
    const Change change = value.setting();
    const std::string patterns = change.value.value_or("");
    StemGroup group{change.name};
    for (const std::string_view pattern : split(patterns, ',')) {
        if (group.patterns.emplace_back(trim(pattern)).empty()) {
            throw value.refusal("put one comma between patterns");
        }
    }
    RenderOptions& render = to.job.renderOptions;
    render.groups.push_back(std::move(group));
    render.stems = render.stems == Stems::none ? Stems::byTrack : render.stems;
}

void setVideo(To to, Given value) {
    to.job.renderOptions.video = toPath(value.text);
    to.job.renderOptions.extension = extensionOf(to.job.renderOptions.video);
}

constexpr auto setters = std::to_array<OptionSetter>({
    {"platform", [](To to, Given value) { to.source.platform = value.text; }},
    {"language", [](To to, Given value) { to.source.language = value.text; }},
    {"media", [](To to, Given value) { to.source.mediaFolders.push_back(toPath(value.text)); }},
    {"jobs",
     [](To to, Given value) {
         to.source.jobs = static_cast<int>(value.wholeNumber(0, limits::threads));
     }},
    {"script", [](To to, Given value) { to.job.script = readScript(toPath(value.text)); }},
    {"set", [](To to, Given value) { addChanges(to.job.script, {.set = {value.setting()}}); }},
    {"seed",
     [](To to, Given value) { to.job.script.seed = value.wholeNumber(0, ~std::uint64_t{0}); }},
    {"from", [](To to, Given value) { to.job.script.from = value.time(); }},
    {"length",
     [](To to, Given value) {
         to.job.script.length = value.time();
         to.job.script.loops.reset();
     }},
    {"loops",
     [](To to, Given value) {
         to.job.script.loops = static_cast<int>(value.wholeNumber(1, mostLoops));
         to.job.script.length.reset();
     }},
    {"fade-out", [](To to, Given value) { to.job.script.fadeOut = value.time(); }},
    {"rate",
     [](To to, Given value) {
         to.job.planOptions.rate = {static_cast<int>(
             value.wholeNumber(limits::lowestRate.hertz, limits::highestRate.hertz))};
     }},
    {"resample",
     [](To to, Given value) {
         to.job.planOptions.resampling = static_cast<Resampling>(value.choice({"engine", "best"}));
     }},
    {"loop", [](To to, Given value) { to.job.planOptions.loop = isOn(value); }},
    {"no-intro", [](To to, Given value) { to.job.planOptions.noIntro = isOn(value); }},
    {"log", [](To to, Given value) { to.job.planOptions.log = toPath(value.text); }},
    {"log-offset", [](To to, Given value) { to.job.planOptions.logOffset = timecodeOf(value); }},
    {"fps", [](To to, Given value) { to.job.planOptions.framesPerSecond = value.number(1, 1000); }},
    {"timestamp", setTimestamp},
    {"format",
     [](To to, Given value) {
         to.job.renderOptions.format = static_cast<SampleFormat>(value.choice(sampleFormatWords));
     }},
    {"type",
     [](To to, Given value) {
         to.job.renderOptions.extension =
             fmt::format(".{}", wordFor(value.choice(renderTypeWords), renderTypeWords));
     }},
    {"stems",
     [](To to, Given value) {
         to.job.renderOptions.stems = static_cast<Stems>(value.choice(stemsWords));
     }},
    {"group", addGroup},
    {"video", setVideo},
    {"markers",
     [](To to, Given value) {
         to.job.renderOptions.sidecars.push_back(static_cast<Sidecar>(value.choice(sidecarWords)));
     }},
    {"loudness", [](To to, Given value) { to.job.renderOptions.measureLoudness = isOn(value); }},
    {"normalize",
     [](To to, Given value) {
         to.job.renderOptions.normalizeTo = Decibels{value.number(quietestTarget.value, 0)};
     }},
    {"only", [](To to, Given value) { to.check.only.emplace_back(value.text); }},
    {"seam", [](To to, Given value) { to.check.seams.emplace_back(value.text); }},
    {"shard", setShard},
    {"baseline", [](To to, Given value) { to.check.baseline = toPath(value.text); }},
    {"update-baseline", [](To to, Given value) { to.check.updatesBaseline = isOn(value); }},
    {"fail-on", setFailOn},
    {"no-cache", [](To to, Given value) { to.check.usesCache = !isOn(value); }},
    {"offset", [](To to, Given value) { to.diff.offset = fromSeconds(value.number(-3600, 3600)); }},
    {"tolerance", setTolerance},
});

} // namespace

CheckRequest Options::checkRequest() const {
    CheckRequest request = check;
    request.source = source;
    request.set = job.script.set;
    request.rate = job.planOptions.rate;
    return request;
}

std::uint64_t OptionValue::wholeNumber(std::uint64_t least, std::uint64_t most) const {
    std::uint64_t value = 0;
    const char* last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, value);
    if (error != std::errc{} || end != last || value < least || value > most) {
        throw refusal(fmt::format("give a whole number from {} to {}", least, most));
    }
    return value;
}

double OptionValue::number(double least, double most) const {
    const std::optional<double> value = parseNumber(text);
    if (!value || *value < least || *value > most) {
        throw refusal(fmt::format("give a number from {} to {}", least, most));
    }
    return *value;
}

Milliseconds OptionValue::time() const {
    const std::optional<Milliseconds> value = parseTime(text);
    if (!value || *value > limits::duration) {
        throw refusal(
            fmt::format("give a time such as 90s, 2m or 1:30, within the limit of {} hours",
                        limits::duration.seconds() / 3600));
    }
    return *value;
}

std::size_t OptionValue::choice(OptionWords words) const {
    const auto* found = std::ranges::find(words, toLower(trim(text)));
    if (found == words.end()) {
        throw refusal(fmt::format("choose one of {}", fmt::join(words, ", ")));
    }
    return static_cast<std::size_t>(found - words.begin());
}

Change OptionValue::setting() const {
    const auto equals = text.find('=');
    if (equals == std::string_view::npos || trim(text.substr(0, equals)).empty() ||
        trim(text.substr(equals + 1)).empty()) {
        throw refusal("write NAME=VALUE, with no space around the \"=\"");
    }
    return parseChange(text);
}

Error OptionValue::refusal(std::string cure) const {
    return Error({.kind = DiagnosticKind::usage,
                  .message = fmt::format("{} cannot be \"{}\"", label, text),
                  .cure = std::move(cure)});
}

std::span<const OptionSetter> optionSetters() {
    return setters;
}

void setOption(Options& options, std::string_view name, const OptionValue& value) {
    const auto* setter = std::ranges::find(setters, name, &OptionSetter::name);
    if (setter == setters.end()) {
        throw Error({.kind = DiagnosticKind::usage,
                     .message = fmt::format("there is no option \"{}\"", name)});
    }
    setter->set(options, value);
}

} // namespace segue

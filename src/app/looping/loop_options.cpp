#include "app/looping/loop_options.hpp"

#include "app/options.hpp"

#include <fmt/format.h>

namespace segue {
namespace {

class LoopOptionReader {
public:
    LoopOptionReader(const LoopOptionSource& source, std::string_view prefix)
        : source_(source), prefix_(prefix) {}

    LoopHints hints() const {
        const auto count = [&](std::string_view name, std::uint64_t most) {
            return read(name, [&](const OptionValue& value) {
                return static_cast<int>(value.wholeNumber(1, most));
            });
        };
        return {.bpm = read("tempo",
                            [](const OptionValue& value) {
                                return value.number(slowestLoopBpm, fastestLoopBpm);
                            }),
                .bars = count("bars", 10'000),
                .beatsPerBar = count("beats-per-bar", 32).value_or(4)};
    }

    std::optional<LoopPoints> points(const LoopHints& hints) const {
        if (!source_("begin") && !source_("end")) {
            for (const char* name : {"intro-from", "no-intro", "join", "join-length"}) {
                refuse(name, "is for a loop whose points you give", {"begin", "end"});
            }
            return std::nullopt;
        }
        refuse("bars", "is for a loop that Segue looks for, not for given points", {});
        LoopPoints given{
            .begin = frame("begin").value_or(FramePos{}),
            .end = frame("end"),
            .introFrom = frame("intro-from").value_or(FramePos{}),
            .join = static_cast<Loop::Join>(
                read("join", [](const OptionValue& value) { return value.choice(loopJoinWords); })
                    .value_or(0)),
            .joinLength =
                read("join-length", [](const OptionValue& value) { return value.time(); })};
        if (source_("no-intro")) {
            refuse("intro-from", "is for a file that has an intro", {});
            given.introFrom.reset();
        }
        if (hints.bpm) {
            given.tempo = Tempo{*hints.bpm, hints.beatsPerBar};
        }
        return given;
    }

private:
    template <typename Parse>
    std::optional<std::invoke_result_t<Parse, OptionValue>> read(std::string_view name,
                                                                 Parse parse) const {
        const std::optional<std::string> text = source_(name);
        if (!text) {
            return std::nullopt;
        }
        return parse(OptionValue{fmt::format("{}{}", prefix_, name), *text});
    }

    std::optional<FramePos> frame(std::string_view name) const {
        return read(name, [](const OptionValue& value) {
            return FramePos{static_cast<std::int64_t>(value.wholeNumber(0, 1'000'000'000))};
        });
    }

    void refuse(std::string_view name, std::string_view why,
                std::vector<std::string> wanted) const {
        if (source_(name)) {
            throw Error({.kind = DiagnosticKind::usage,
                         .message = fmt::format("{}{} {}", prefix_, name, why),
                         .cure = wanted.empty() ? "leave it out" : "give them",
                         .options = std::move(wanted)});
        }
    }

    const LoopOptionSource& source_;
    std::string_view prefix_;
};

} // namespace

void readLoopOptions(const LoopOptionSource& source, std::string_view prefix,
                     LoopRequest& request) {
    const LoopOptionReader reader(source, prefix);
    request.hints = reader.hints();
    request.points = reader.points(request.hints);
}

} // namespace segue

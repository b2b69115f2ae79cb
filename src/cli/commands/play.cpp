#include "app/listing.hpp"
#include "base/text.hpp"
#include "cli/common_options.hpp"
#include "cli/terminal.hpp"
#include "cli/wwise_options.hpp"
#include "playback/keyboard.hpp"
#include "playback/line_editor.hpp"
#include "playback/player.hpp"

#include <fmt/format.h>

namespace segue::cli {
namespace {

using Shortcuts = std::map<char, std::string>;

/// What a listener is most likely to want: the values of the target's switches, its triggers, then
/// the other events.
std::vector<std::string> likelyChanges(const Score& score, const std::optional<Target>& target) {
    // A scene's start does not play the layers that wait for an event.
    const Drivers drivers =
        target && score.layers.empty() ? driversOf(score, *target) : driversOf(score, score.layers);
    std::vector<std::string> changes;
    for (const auto& [ref, group] : score.groups) {
        for (const Identity& value : group.values) {
            if (drivers.groups.contains(ref) && value.id != stateNone) {
                changes.push_back(formatChange({group.identity.name, value.name}));
            }
        }
    }
    for (const auto& [id, trigger] : score.triggers) {
        if (drivers.triggers.contains(id)) {
            changes.push_back(trigger.name);
        }
    }
    const auto firstEvent = std::ssize(changes);
    for (const auto& [id, event] : score.events) {
        if (id != score.startEvent && (!target || id != target->identity.id)) {
            changes.push_back(event.identity.name);
        }
    }
    std::sort(changes.begin() + firstEvent, changes.end());
    return changes;
}

Shortcuts readShortcuts(const Arguments& arguments, const std::vector<std::string>& likely) {
    Shortcuts shortcuts;
    const auto given = arguments.all("--key");
    for (std::size_t i = 0; i + 1 < given.size(); i += 2) {
        if (given[i].size() != 1) {
            throw usageError(fmt::format("--key: \"{}\" is not one key", given[i]),
                             "give a letter or a digit, as in --key c Gameplay=Combat");
        }
        shortcuts[given[i].front()] = given[i + 1];
    }
    constexpr std::string_view digits = "123456789";
    for (std::size_t i = 0; i < std::min(digits.size(), likely.size()); ++i) {
        shortcuts.try_emplace(digits[i], likely[i]);
    }
    return shortcuts;
}

/// Without a TARGET, a source that has many things to play waits for its first event.
std::optional<Target> playTarget(const Arguments& arguments, const Source& source) {
    const Score& score = source.score();
    const std::string typed = arguments.text("TARGET").value_or("");
    if (typed.empty() && score.startEvent == 0 && listTargets(score).size() > 1) {
        report({.severity = Severity::note,
                .kind = DiagnosticKind::noTarget,
                .message = "nothing plays yet",
                .cure = "enter the name of an event or an object; `segue list` shows them"});
        return std::nullopt;
    }
    Diagnostics notes;
    Target target = resolveTarget(source.names(), typed, notes);
    report(notes.all());
    return target;
}

/// Passes what is typed to the Player, and shows what is heard.
class PlayConsole {
public:
    PlayConsole(Player& player, SampleRate rate, const Shortcuts& shortcuts)
        : player_(player), rate_(rate), editor_(shortcuts, keyboard_.isTerminal()),
          showsPrompt_(keyboard_.isTerminal() && isTerminal(Stream::err)) {
        if (keyboard_.isTerminal()) {
            Table keys;
            for (const auto& [key, change] : shortcuts) {
                keys.add({{std::string(1, key), Style::bold}, {change}});
            }
            print(keys.format("  ", Stream::err) +
                      "Press a key, or type an event or NAME=VALUE and Enter. Ctrl-C stops.\n",
                  Stream::err);
        }
    }

    /// With `untilSilent`, it also ends when nothing sounds and nothing more can be entered.
    ExitStatus run(bool untilSilent, bool takesChanges) {
        takeInput(std::chrono::milliseconds(0));
        player_.start();
        while (!quit_ && !interrupted()) {
            const Player::Status status = show();
            if (status.done || (untilSilent && status.silent && !(inputOpen_ && takesChanges))) {
                break;
            }
            takeInput(std::chrono::milliseconds(20));
        }
        player_.stop();
        show();
        setPrompt("");
        return result_;
    }

private:
    void takeInput(std::chrono::milliseconds wait) {
        if (!inputOpen_) {
            std::this_thread::sleep_for(wait);
            return;
        }
        const auto bytes = keyboard_.read(wait);
        inputOpen_ = bytes.has_value();
        for (const std::string& line : editor_.feed(bytes.value_or("\n"))) {
            quit_ = quit_ || line == "quit" || line == "q";
            if (!quit_) {
                enter(line);
            }
        }
    }

    void enter(std::string_view line) {
        constexpr std::string_view over = " over ";
        const auto split = line.rfind(over);
        const auto ramp = split != std::string_view::npos
                              ? parseTime(line.substr(split + over.size()))
                              : std::nullopt;
        setPrompt("");
        try {
            const Change change = parseChange(ramp ? line.substr(0, split) : line);
            const FramePos at = player_.post(change, ramp.value_or(Milliseconds{}));
            print(styled(fmt::format("{:>9}  > {}", timeOf(at), line), Style::dim, Stream::err) +
                      '\n',
                  Stream::err);
        } catch (const Error& error) {
            // A slip of the finger must not stop the music.
            Diagnostic slip = error.diagnostic;
            slip.severity = Severity::warning;
            report(slip);
        }
    }

    Player::Status show() {
        Player::Status status = player_.poll();
        if (!status.markers.empty() || !status.diagnostics.empty()) {
            setPrompt("");
        }
        result_ = std::max(result_, report(status.diagnostics));
        for (const Marker& marker : status.markers) {
            print(fmt::format("{:>9}  {}\n", timeOf(marker.at), printable(marker.label())));
        }
        const std::string time = timeOf(status.heard);
        setPrompt(fmt::format("{:>7}    > {}", time.substr(0, time.size() - 2),
                              printable(editor_.typed())));
        return status;
    }

    void setPrompt(const std::string& prompt) {
        if (showsPrompt_ && prompt != prompt_) {
            print(fmt::format("\r{}\r{}", std::string(prompt_.size(), ' '), prompt), Stream::err);
            prompt_ = prompt;
        }
    }

    std::string timeOf(FramePos at) const { return formatTime(toMilliseconds(at, rate_)); }

    Player& player_;
    SampleRate rate_;
    Keyboard keyboard_;
    LineEditor editor_;
    bool showsPrompt_;
    std::string prompt_;
    bool inputOpen_ = true;
    bool quit_ = false;
    ExitStatus result_ = ExitStatus::done;
};

void reportUnderruns(std::int64_t underruns) {
    if (underruns > 0) {
        report({.severity = Severity::warning,
                .kind = DiagnosticKind::underrun,
                .message = fmt::format("the mix was late {}, so gaps were heard that are not in "
                                       "the music",
                                       counted(underruns, "time")),
                .cure = "raise --latency, or close other programs"});
    }
}

ExitStatus runPlay(const Arguments& arguments) {
    const Script script = readOptions(arguments).job.script;
    PlayerOptions options{.rate = readOptions(arguments).job.planOptions.rate,
                          .device = arguments.text("--device").value_or(""),
                          .length = script.length};
    if (const auto latency = arguments.text("--latency")) {
        options.latency = OptionValue{"--latency", *latency}.time();
    }
    if (options.latency > fromSeconds(10)) {
        throw usageError("--latency is more than 10 s", "give it a unit, as in --latency 200ms");
    }
    const Source source(*arguments.path("SOURCE"), readOptions(arguments).source);
    ExitStatus status = report(source.diagnostics());
    const auto target = playTarget(arguments, source);
    const auto likely = likelyChanges(source.score(), target);

    ScriptSaver saver(arguments.path("--save-script"), source);

    source.media().startReadingAhead();
    LiveSession session(source, target, script, options.rate,
                        readOptions(arguments).job.planOptions.resampling);
    for (const Change& assumed : session.assumed()) {
        report({.severity = Severity::note,
                .kind = DiagnosticKind::assumedValues,
                .message = fmt::format("starts with {}, so that it sounds", formatChange(assumed)),
                .cure = "choose another value with --set"});
    }
    catchInterrupts();
    Player player(session, options);
    status = std::max(status, PlayConsole(player, options.rate, readShortcuts(arguments, likely))
                                  .run(!script.length, !likely.empty() || !target));
    reportUnderruns(player.underruns());
    saver.save(session.script());
    if (const auto path = arguments.text("--save-script")) {
        print(fmt::format("Saved {}; `segue render` plays it again with --script.\n",
                          printable(*path)),
              Stream::err);
    }
    return status;
}

} // namespace

Command playCommand() {
    const std::vector<Option> own{
        {.name = "--save-script",
         .values = "FILE",
         .help = "When it stops, save what was entered as a script",
         .completion = Completion::file},
        {.name = "--key",
         .values = "KEY NAME[=VALUE]",
         .help = "Make a key post an event or set a value",
         .repeats = true},
        {.name = "--device", .values = "NAME", .help = "The sound device, if not the default one"},
        {.name = "--latency",
         .values = "TIME",
         .help = "How far ahead to mix; more rides out a busy machine (120ms)"}};
    return {.name = "play",
            .summary = "Play live on the sound card, and change things while it plays",
            .operands = {sourceOperand(), targetOperand()},
            .options = concat({own,
                               scriptOptions(),
                               {rateOption(), resampleOption()},
                               sourceOptions(),
                               wwiseOptions()}),
            .examples = {{"play storm.toml", "Play a scene; the number keys post its events"},
                         {"play Game.wproj Story --from 1:55", "Start just before a loop point"},
                         {"play Game.wproj Music --save-script take.toml",
                          "Keep a session for `render`"}},
            .run = runPlay};
}

} // namespace segue::cli

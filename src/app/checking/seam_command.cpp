#include "app/checking/seam_command.hpp"

#include "app/names/binding.hpp"
#include "app/script/command_line.hpp"

#include "base/files.hpp"

#include <cmath>

namespace segue {
namespace {

std::optional<Target> targetOf(const Score& score, const Recipe& recipe) {
    for (const Input& input : recipe.inputs) {
        if (input.action.type == Action::Type::play) {
            return nodeTarget(score, input.action.target);
        }
        if (input.action.type == Action::Type::postEvent) {
            return eventTarget(score, input.action.target);
        }
    }
    return std::nullopt;
}

} // namespace

std::string commandFor(const Source& source, const Seam& seam) {
    const Recipe& recipe = seam.recipe;
    const std::optional<Target> target = targetOf(source.score(), recipe);
    std::vector<std::string> words{"segue", target ? "render" : "check", toUtf8(source.path())};
    const auto append = [&](const std::vector<std::string>& more) {
        words.insert(words.end(), more.begin(), more.end());
    };
    const std::string id = stableId(seam.key);
    const std::string output = "seam-" + id + ".wav";
    if (!target) {
        append({"--seam", id, "--reel", output});
        return joinArguments(words);
    }
    if (source.kind() != SourceKind::audioFile) {
        append({spellTarget(source.names(), *target)});
    }
    const auto flags = sourceArguments(source);
    append({flags.begin() + 1, flags.end()});
    Script script = scriptFrom(source.names(), *target, recipe.inputs,
                               {.rate = recipe.rate, .steering = recipe.steering});
    // Whole seconds read better, and the marker shows where the seam is.
    const double seconds = toMilliseconds(seam.at, recipe.rate).seconds();
    script.from = fromSeconds(std::max(0.0, std::round(seconds - 3)));
    script.length = fromSeconds(std::round(seconds + 3)) - script.from;
    append(scriptArguments(script));
    if (recipe.rate != SampleRate{}) {
        append({"--rate", std::to_string(recipe.rate.hertz)});
    }
    append({"-o", output});
    return joinArguments(words);
}

std::string commandFor(const Source& source, const CheckRequest& request, const Finding& finding) {
    std::vector<std::string> words = sourceArguments(source);
    words.insert(words.begin() + 1, finding.id());
    words.insert(words.begin(), {"segue", "hear"});
    for (const std::string& target : request.only) {
        words.insert(words.end(), {"--only", target});
    }
    for (const Change& change : request.set) {
        words.insert(words.end(), {"--set", formatChange(change)});
    }
    if (request.rate != SampleRate{}) {
        words.insert(words.end(), {"--rate", std::to_string(request.rate.hertz)});
    }
    words.insert(words.end(), {"-o", finding.id().substr(0, 6) + ".wav"});
    return joinArguments(words);
}

} // namespace segue

#include "app/listing.hpp"
#include "base/text.hpp"
#include "cli/common_options.hpp"
#include "cli/terminal.hpp"
#include "cli/wwise_options.hpp"
#include "reports/reports.hpp"

#include <fmt/format.h>

#include <utility>

namespace segue::cli {
namespace {

void printSection(std::string_view title, const Table& table) {
    if (const auto body = table.format(); !body.empty()) {
        print(styled(title, Style::bold) + "\n" + body + "\n");
    }
}

template <typename Range, typename Name>
std::string joinedNames(const Range& items, Name nameOfItem) {
    std::vector<std::string> names;
    std::ranges::transform(items, std::back_inserter(names), nameOfItem);
    return fmt::format("{}", fmt::join(names, ", "));
}

template <typename Range, typename Name>
auto sortedByName(const Range& items, Name nameOfItem) {
    std::vector<std::ranges::range_value_t<Range>> sorted(items.begin(), items.end());
    std::ranges::stable_sort(sorted, {}, [&](const auto& one) { return toLower(nameOfItem(one)); });
    return sorted;
}

std::string summaryOf(const Score& score, const Node& node) {
    if (const auto* segment = node.as<Segment>()) {
        const Clock& clock = node.clock.value;
        return fmt::format("{}  {:g} bpm {}/{}", formatTime(segment->exit - segment->entry),
                           clock.tempo, clock.beatsPerBar, clock.beatValue);
    }
    const auto groupName = [&](GroupRef ref) { return score.groupName(ref); };
    if (const auto* container = node.as<MusicSwitch>()) {
        return container->arguments.empty() ? ""
                                            : "by " + joinedNames(container->arguments, groupName);
    }
    if (const auto* container = node.as<SoundSwitch>()) {
        return "by " + groupName(container->group);
    }
    const auto* sound = node.as<Sound>();
    return sound != nullptr && sound->loopCount.value == 0 ? "loops" : "";
}

class Lister {
public:
    Lister(const Source& source, bool everything)
        : source_(source), score_(source.score()), everything_(everything) {}

    void printObjects() const {
        std::vector<ShortId> music;
        std::vector<ShortId> sounds;
        for (const auto& [id, node] : score_.nodes) {
            if (node.parent == nothing) {
                (node.isMusic() ? music : sounds).push_back(id);
            }
        }
        printEvents();
        printTree("Music", music);
        if (score_.layers.empty()) {
            printTree("Sounds", sounds);
        } else {
            printLayers();
        }
    }

    void printTree(std::string_view title, const std::vector<ShortId>& roots) const {
        Table table;
        addNodes(table, roots, 0);
        printSection(title, table);
    }

    void printDrivers(const Drivers& drivers) const {
        Table switches;
        Table states;
        const auto groupName = [&](GroupRef ref) { return score_.groupName(ref); };
        for (const GroupRef ref : sortedByName(drivers.groups, groupName)) {
            if (const Group* group = score_.group(ref)) {
                (ref.kind == GroupRef::Kind::stateGroup ? states : switches).add(rowOf(*group));
            }
        }
        printSection("Switches", switches);
        printSection("States", states);
        printParameters(drivers.gameParameters);
        Table triggers;
        for (const ShortId id : drivers.triggers) {
            const auto found = score_.triggers.find(id);
            triggers.add(
                {{found != score_.triggers.end() ? found->second.name : std::to_string(id)}});
        }
        printSection("Triggers", triggers);
    }

private:
    void printEvents() const {
        std::vector<const Identity*> events;
        for (const auto& [id, event] : score_.events) {
            if (id != score_.startEvent) {
                events.push_back(&event.identity);
            }
        }
        Table table;
        for (const Identity* event : sortedByName(events, [](auto* one) { return one->name; })) {
            const auto played = joinedNames(nodesPlayedBy(score_, {ObjectType::event, *event}),
                                            [&](ShortId id) { return score_.nodeName(id); });
            table.add({{event->name}, {played.empty() ? "" : "plays " + played, Style::dim}});
        }
        printSection("Events", table);
    }

    void addNodes(Table& table, const std::vector<ShortId>& ids, std::size_t depth) const {
        for (const ShortId id :
             sortedByName(ids, [&](ShortId one) { return score_.nodeName(one); })) {
            const Node* node = score_.node(id);
            if (node == nullptr || (node->as<Track>() != nullptr && !everything_)) {
                continue;
            }
            const bool folded = !everything_ && node->isPlayable() && !node->isMusic();
            auto summary = summaryOf(score_, *node);
            if (folded && !node->children.empty()) {
                summary += (summary.empty() ? "" : ", ") + counted(node->children.size(), "item");
            }
            table.add({{std::string(2 * depth, ' ') + node->identity.name,
                        node->isPlayable() ? Style::plain : Style::dim},
                       {std::string(nameOf(typeOf(*node))), Style::cyan},
                       {summary, Style::dim}});
            if (!folded) {
                addNodes(table, node->children, depth + 1);
            }
        }
    }

    void printLayers() const {
        const auto files = loopedFiles(source_);
        Table table;
        for (const ShortId layer : score_.layers) {
            std::string name = score_.nodeName(layer);
            for (const LoopedFile& file : files) {
                if (file.layer == layer) {
                    table.add({{std::exchange(name, {})}, {file.media->name}, loopCell(file)});
                }
            }
            if (!name.empty()) {
                table.add({{name}});
            }
        }
        printSection("Layers", table);
    }

    static Table::Cell loopCell(const LoopedFile& file) {
        if (file.info->problem) {
            return {"cannot play", Style::red};
        }
        const SampleRate rate = file.info->rate;
        return {fmt::format("loops {} to {} (frames {} to {} at {} Hz; {})",
                            formatTime(toMilliseconds(file.loop.begin, rate)),
                            formatTime(toMilliseconds(file.loop.end, rate)), file.loop.begin.index,
                            file.loop.end.index, rate.hertz, file.origin),
                Style::dim};
    }

    std::vector<Table::Cell> rowOf(const Group& group) const {
        auto values = joinedNames(group.values, [](const Identity& value) { return value.name; });
        const auto driver = score_.gameParameters.find(group.drivenBy);
        if (driver != score_.gameParameters.end()) {
            values += fmt::format("  (follows {})", driver->second.identity.name);
        }
        return {{group.identity.name}, {values, Style::dim}};
    }

    void printParameters(const std::set<ShortId>& ids) const {
        std::vector<const GameParameter*> parameters;
        for (const auto& [id, parameter] : score_.gameParameters) {
            if (ids.contains(id)) {
                parameters.push_back(&parameter);
            }
        }
        Table table;
        for (const auto* one :
             sortedByName(parameters, [](auto* of) { return of->identity.name; })) {
            const auto range =
                one->min && one->max ? fmt::format("{:g} to {:g}, ", *one->min, *one->max) : "";
            table.add({{one->identity.name},
                       {fmt::format("{}starts at {:g}", range, one->initial), Style::dim}});
        }
        printSection("Game parameters", table);
    }

    const Source& source_;
    const Score& score_;
    bool everything_;
};

Drivers everyDriver(const Score& score) {
    Drivers all;
    for (const auto& [ref, group] : score.groups) {
        all.groups.insert(ref);
    }
    for (const auto& [id, parameter] : score.gameParameters) {
        all.gameParameters.insert(id);
    }
    for (const auto& [id, trigger] : score.triggers) {
        all.triggers.insert(id);
    }
    return all;
}

ExitStatus runList(const Arguments& arguments) {
    if (arguments.has("--json") && arguments.has("TARGET")) {
        throw usageError("--json lists the whole source", "leave out the TARGET");
    }
    const Source source(*arguments.path("SOURCE"), readOptions(arguments).source);
    const Score& score = source.score();
    const Lister lister(source, arguments.has("--all"));
    if (arguments.has("--json")) {
        print(listJson(source));
    } else if (const auto typed = arguments.text("TARGET")) {
        Diagnostics notes;
        const Target target = resolveTarget(source.names(), *typed, notes);
        report(notes.all());
        lister.printTree(target.identity.label(), nodesPlayedBy(score, target));
        lister.printDrivers(driversOf(score, target));
    } else {
        lister.printObjects();
        lister.printDrivers(everyDriver(score));
    }
    return report(listingDiagnostics(source));
}

} // namespace

Command listCommand() {
    Operand target = targetOperand();
    target.help = "List only this event or object, and what drives it";
    return {
        .name = "list",
        .summary = "Show what can be played, and the switches and parameters that drive it",
        .operands = {sourceOperand(), target},
        .options = concat(
            {{{.name = "--all", .help = "Also show tracks, and what is inside sound containers"},
              jsonOption()},
             sourceOptions(),
             wwiseOptions()}),
        .examples = {{"list Game.wproj", "Events, music, sounds and game syncs"},
                     {"list Game.wproj Play_Music", "What one event plays, and what changes it"}},
        .run = runList};
}

} // namespace segue::cli

#include "app/script/fitting.hpp"

#include "app/listing.hpp"
#include "app/names/binding.hpp"
#include "app/names/picks.hpp"
#include "sequencer/reach.hpp"

namespace segue {
namespace {

class ScriptFitter {
public:
    std::vector<LeftOut> leftOut;

    explicit ScriptFitter(const NameIndex& names) : names_(names) {}

    /// `part` is what it belongs to. Other mistakes are left for the plan to tell.
    bool isUnknown(const Change& change, const Change& part) {
        try {
            Diagnostics toldLater;
            bindChange(names_, change, {}, toldLater);
        } catch (const Error& error) {
            if (error.diagnostic.kind == DiagnosticKind::unknownName) {
                return leaveOut(part, Severity::warning, error.diagnostic);
            }
        }
        return false;
    }

    bool isUnknown(const Pick& pick) {
        try {
            bindPicks(names_, std::span(&pick, 1));
        } catch (const Error& error) {
            return leaveOut({pick.object}, Severity::warning, error.diagnostic);
        }
        return false;
    }

    void findDrivers(std::span<const Target> targets, const Script& script) {
        const Score& score = names_.score();
        std::vector<ShortId> nodes;
        for (const Target& target : targets) {
            std::ranges::copy(nodesPlayedBy(score, target), std::back_inserter(nodes));
        }
        for (const TimedChange& timed : script.at) {
            for (const Action& action : actionsOf(timed.change)) {
                if (action.type == Action::Type::postEvent) {
                    std::ranges::copy(nodesPlayedBy(score, action.target),
                                      std::back_inserter(nodes));
                } else if (action.type == Action::Type::play) {
                    nodes.push_back(action.target);
                }
            }
        }
        drivers_ = driversOf(score, nodes);
    }

    bool drivesNothing(const Change& change, const Change& part) {
        const std::vector<Action> actions = actionsOf(change);
        const auto isIdle = [&](const Action& action) {
            if (action.type == Action::Type::setGameParameter) {
                return !drivers_.gameParameters.contains(action.target);
            }
            return action.type == Action::Type::setGroup && !drivers_.groups.contains(action.group);
        };
        return !actions.empty() && std::ranges::all_of(actions, isIdle) &&
               leaveOut(part, Severity::note,
                        {.kind = DiagnosticKind::optionUnused,
                         .message = "does not drive what is selected",
                         .object = change.name});
    }

private:
    std::vector<Action> actionsOf(const Change& change) const {
        try {
            Diagnostics toldLater;
            return bindChange(names_, change, {}, toldLater);
        } catch (const Error&) {
            return {};
        }
    }

    bool leaveOut(const Change& part, Severity severity, Diagnostic reason) {
        reason.severity = severity;
        reason.message += ", so it is left out";
        reason.file.clear();
        if (std::ranges::count(leftOut, part, &LeftOut::change) == 0) {
            leftOut.push_back({part, std::move(reason)});
        }
        return true;
    }

    const NameIndex& names_;
    Drivers drivers_;
};

} // namespace

std::vector<LeftOut> fitScript(const NameIndex& names, std::span<const Target> targets,
                               Script& script) {
    ScriptFitter fitter(names);
    if (!script.at.empty() || !script.cycles.empty()) {
        fitter.findDrivers(targets, script);
    }
    const auto isUseless = [&](const Change& change, const Change& part) {
        return fitter.isUnknown(change, part) || fitter.drivesNothing(change, part);
    };
    std::erase_if(script.set,
                  [&](const Change& change) { return fitter.isUnknown(change, change); });
    std::erase_if(script.at,
                  [&](const TimedChange& timed) { return isUseless(timed.change, timed.change); });
    std::erase_if(script.cycles, [&](const Cycle& cycle) {
        return std::ranges::any_of(cycle.values, [&](const std::string& value) {
            return isUseless({cycle.name, value}, {cycle.name});
        });
    });
    std::erase_if(script.picks, [&](const Pick& pick) { return fitter.isUnknown(pick); });
    return std::move(fitter.leftOut);
}

} // namespace segue

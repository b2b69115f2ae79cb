#include "app/fixing/choosing.hpp"

#include "app/checking/check_source.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace segue {
namespace {

std::vector<Edit> editsOf(std::span<const Finding> cures) {
    std::vector<Edit> edits;
    for (const Finding& cure : cures) {
        addEdits(edits, cure.edits);
    }
    return edits;
}

bool conflict(const Finding& a, const Finding& b) {
    return std::ranges::any_of(a.edits, [&](const Edit& one) {
        return std::ranges::any_of(b.edits, [&](const Edit& other) {
            const bool bothMove =
                one.field == Edit::Field::position && one.object.node == other.object.node;
            return one.field == other.field &&
                   (bothMove || (one.object == other.object && one.after != other.after));
        });
    });
}

/// A cure that was found after rules had moved knows them by other positions than the source does.
bool followsMove(const Finding& later, const Finding& made) {
    return std::ranges::any_of(made.edits, [&](const Edit& move) {
        return move.field == Edit::Field::position &&
               std::ranges::any_of(later.edits, [&](const Edit& edit) {
                   return edit.object.node == move.object.node &&
                          edit.object.part >= Edit::Part::rule;
               });
    });
}

/// Chooses cures that hold together. One that does harm alone may hold once others are made, so it
/// goes on in rounds, each with a check of all that it has so far.
class CureChooser {
public:
    CureChooser(FixPlan& plan, const FixRequest& request, const Progress& progress)
        : plan_(plan), request_(request), progress_(progress) {}

    void choose(std::vector<Finding> wanted) {
        for (const Finding& finding : wanted) {
            reasons_[finding.id()] = whyOnlyAdvice(*plan_.source, finding, takesAdvice(finding));
        }
        for (std::vector<Finding> ready = readyAmong(wanted); !ready.empty();) {
            const bool isAlone = !request_.takesAll && wanted.size() == 1;
            if (isAlone || (request_.takesAdvice && !request_.takesAll)) {
                plan_.cures = std::move(ready);
                break;
            }
            takeThoseThatHold(std::move(ready));
            ready = after_ ? readyAmong(after_->findings) : std::vector<Finding>{};
        }
        for (Finding& finding : wanted) {
            // Another cure may have taken it along.
            const bool isGone =
                after_ && std::ranges::none_of(after_->findings, [&](const Finding& left) {
                    return left.needsWork() && left.id() == finding.id();
                });
            if (!isGone && std::ranges::count(plan_.cures, finding.id(), &Finding::id) == 0) {
                std::string reason = reasons_.at(finding.id());
                plan_.skipped.push_back({std::move(finding), std::move(reason)});
            }
        }
    }

private:
    bool takesAdvice(const Finding& finding) const {
        return request_.takesAdvice &&
               std::ranges::any_of(request_.ids, [&](const std::string& id) {
                   return findingWithId(plan_.before, id).id() == finding.id();
               });
    }

    /// Those that are wanted, can be written, and have not had their turn.
    std::vector<Finding> readyAmong(std::span<const Finding> findings) {
        std::vector<Finding> ready;
        for (const Finding& finding : findings) {
            if (!reasons_.contains(finding.id()) || tried_.contains(finding.id()) ||
                !whyOnlyAdvice(*plan_.source, finding, takesAdvice(finding)).empty()) {
                continue;
            }
            const auto conflicts = [&](const Finding& other) { return conflict(finding, other); };
            if (std::ranges::any_of(ready, conflicts) ||
                std::ranges::any_of(plan_.cures, [&](const Finding& other) {
                    return followsMove(finding, other);
                })) {
                reasons_[finding.id()] = "another cure changes the same value or rule";
            } else {
                tried_.insert(finding.id());
                ready.push_back(finding);
            }
        }
        return ready;
    }

    void takeThoseThatHold(std::vector<Finding> ready) {
        const std::string harm = tryWith(ready);
        for (const Finding& cure : harm.empty() ? std::span<const Finding>{} : ready) {
            reasons_[cure.id()] = ready.size() == 1 ? harm : tryWith({&cure, 1});
        }
    }

    /// Adds them to the plan if a check of the result has none of them and nothing new. Else says
    /// why not.
    std::string tryWith(std::span<const Finding> more) {
        std::vector<Finding> cures = plan_.cures;
        cures.insert(cures.end(), more.begin(), more.end());
        const std::optional<Score> edited = editedScore(*plan_.source, editsOf(cures));
        if (!edited) {
            return "a scene cannot hold it beside the other cures";
        }
        CheckReport after = checkEdited(*plan_.source, *edited, request_.check, progress_);
        if (const std::vector<Finding> appeared = findingsBeyond(after, plan_.before);
            !appeared.empty()) {
            return "a check of the result finds something new: " + appeared.front().message;
        }
        const auto remains = [&](const Finding& finding) {
            return finding.severity != Severity::note &&
                   std::ranges::count(cures, finding.id(), &Finding::id) > 0;
        };
        if (std::ranges::any_of(after.findings, remains)) {
            return "a check of the result still has a finding that was to go";
        }
        plan_.cures = std::move(cures);
        after_ = std::move(after);
        return {};
    }

    FixPlan& plan_;
    const FixRequest& request_;
    const Progress& progress_;
    /// For each finding that is wanted, by id: why it would be left.
    std::map<std::string, std::string> reasons_;
    std::set<std::string> tried_;
    /// With the plan's cures made.
    std::optional<CheckReport> after_;
};

} // namespace

std::vector<Finding> findingsBeyond(const CheckReport& these, const CheckReport& those) {
    std::vector<Finding> beyond;
    std::ranges::copy_if(these.findings, std::back_inserter(beyond), [&](const Finding& finding) {
        return finding.severity != Severity::note && !finding.ignored &&
               std::ranges::none_of(those.findings, [&](const Finding& other) {
                   return other.id() == finding.id() && other.severity >= finding.severity;
               });
    });
    return beyond;
}

std::vector<Edit> FixPlan::edits() const {
    return editsOf(cures);
}

void chooseCures(std::vector<Finding> wanted, FixPlan& plan, const FixRequest& request,
                 const Progress& progress) {
    CureChooser(plan, request, progress).choose(std::move(wanted));
}

} // namespace segue

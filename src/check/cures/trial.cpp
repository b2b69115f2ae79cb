#include "check/cures/trial.hpp"

#include "base/parallel.hpp"
#include "check/causes/suspects.hpp"
#include "check/causes/symptoms.hpp"
#include "check/cures/bars.hpp"
#include "check/judges/judges.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

void addSubtree(const Score& score, ShortId id, std::set<ShortId>& ids) {
    ids.insert(id);
    for (const ShortId child : score.nodes.at(id).children) {
        addSubtree(score, child, ids);
    }
}

/// A track's edits are its segment's.
const Node& playedNodeOf(const Score& score, const Edit& edit) {
    const Node& node = score.nodes.at(edit.object.node);
    return node.as<Track>() && node.parent != 0 ? score.nodes.at(node.parent) : node;
}

SeamFilter seamsTouchedBy(const Score& score, std::span<const Edit> edits,
                          const std::set<ShortId>& unheard) {
    std::set<ShortId> sides;
    std::set<ShortId> owners;
    std::set<std::pair<ShortId, std::size_t>> rules;
    for (const Edit& edit : edits) {
        const Node& node = playedNodeOf(score, edit);
        // A playlist's rule decides what still rings when a transition leaves the next segment.
        if (edit.object.part < Edit::Part::rule || !node.as<MusicSwitch>()) {
            addSubtree(score, node.identity.id, sides);
        } else if (edit.field == Edit::Field::position || !score.layers.empty()) {
            owners.insert(node.identity.id);
        } else {
            rules.emplace(node.identity.id, edit.object.index);
        }
        for (const Node* above = &node; above != nullptr && !node.isMusic();
             above = score.node(above->parent)) {
            owners.insert(above->identity.id);
        }
    }
    return [=, &unheard](ShortId owner, std::size_t rule, std::initializer_list<ShortId> both) {
        const auto isAmong = [&](const std::set<ShortId>& ids) {
            return std::ranges::any_of(both, [&](ShortId id) { return ids.contains(id); });
        };
        // A transition segment's own seams can be heard even so.
        const bool hasBridge = both.size() == 3 && *(both.begin() + 1) != nothing;
        return (owners.contains(owner) || rules.contains({owner, rule}) || isAmong(sides)) &&
               (hasBridge || !isAmong(unheard));
    };
}

bool movesSeams(const Edit& edit) {
    return edit.field == Edit::Field::time || edit.field == Edit::Field::tempo ||
           edit.field == Edit::Field::overrideClock;
}

bool isNoWorse(const Fault& fault, const JudgedSeam& before) {
    const auto earlier = std::ranges::find(before.faults, fault.kind, &Fault::kind);
    // The least change that is heard, in dB or in ms.
    const double slack = std::holds_alternative<Decibels>(fault.amount) ? 3 : 5;
    // A very long gap is graded lower than a shorter one, since it may be meant.
    const Severity least = fault.kind == DiagnosticKind::gap ? Severity::warning : fault.severity;
    return earlier != before.faults.end() && earlier->severity >= least &&
           numberOf(sizeOf(fault)) <= numberOf(sizeOf(*earlier)) + slack;
}

/// The same for a seam whichever rule makes it.
std::string requestOf(const Seam& seam) {
    return fmt::format("{}/{}/{}/{}/{}", seam.owner, seam.fromTarget, seam.toTarget, seam.from,
                       seam.place);
}

/// The nodes whose judges may now say otherwise: a container for its rules, and else the siblings
/// too.
std::set<ShortId> neighboursOf(const Score& score, std::span<const Edit> edits) {
    std::set<ShortId> ids;
    for (const Edit& edit : edits) {
        const Node& node = playedNodeOf(score, edit);
        if (edit.object.part >= Edit::Part::rule) {
            ids.insert(node.identity.id);
        } else {
            const bool hasSiblings =
                edit.field == Edit::Field::volume && node.isMusic() && node.parent != 0;
            addSubtree(score, hasSiblings ? node.parent : node.identity.id, ids);
        }
    }
    return ids;
}

} // namespace

const JudgedSeam* Retrial::after(const Seam& before) const {
    const auto found = byKey.find(before.key);
    return found != byKey.end() ? &seams[found->second] : nullptr;
}

CureTrial::CureTrial(const CheckSource& source, const CheckOptions& options,
                     const SeamSearch& search, SeamJudge& judge, VerdictCache& cache,
                     const CheckReport& report)
    : source_(source), options_(options), search_(&search), judge_(judge), cache_(cache),
      report_(report) {}

bool CureTrial::withEdits(std::span<const Edit> edits,
                          const std::function<void(const Score&)>& use) {
    if (source_.rewrite) {
        const std::optional<Score> score = source_.rewrite(edits);
        if (score) {
            use(*score);
        }
        return score.has_value();
    }
    Score& score = copy_ ? *copy_ : copy_.emplace(source_.score);
    applyEdits(score, edits);
    use(score);
    undoEdits(score, edits);
    return true;
}

std::span<const JudgedSeam> CureTrial::unedited() const {
    return wholeSearch_ ? allSeams_ : report_.seams;
}

void CureTrial::learnUnedited() {
    if (!byKey_.empty()) {
        return;
    }
    if (!source_.isAudioFile && !options_.isWhole()) {
        SearchOptions whole = options_.search;
        whole.nodes.clear();
        whole.events.clear();
        search_ = &wholeSearch_.emplace(source_.score, source_.media, whole);
        for (Seam& seam : search_->all().seams) {
            allSeams_.push_back({std::move(seam)});
        }
    }
    std::set<ShortId> heard;
    for (std::size_t index = 0; index < unedited().size(); ++index) {
        const JudgedSeam& judged = unedited()[index];
        byKey_.emplace(judged.seam.key, index);
        (judged.missingMedia.empty() ? heard : unheard_).insert({judged.seam.from, judged.seam.to});
    }
    std::erase_if(unheard_, [&](ShortId id) { return id == nothing || heard.contains(id); });
}

void CureTrial::judgeUnedited(const SeamFilter& touches) {
    parallelFor(allSeams_.size(), options_.search.jobs, [&](std::size_t index, int) {
        JudgedSeam& judged = allSeams_[index];
        if (judged.id.empty() &&
            touches(judged.seam.owner, judged.seam.rule, {judged.seam.from, judged.seam.to})) {
            judged.id = stableId(judged.seam.key);
            judge_.judgeEdited(source_.score, judged);
        }
    });
}

void CureTrial::judgeAll(const Score& score, SearchResult found, Retrial& retrial) {
    retrial.seams = found.takeSeams();
    for (std::size_t index = 0; index < retrial.seams.size(); ++index) {
        Seam& seam = retrial.seams[index].seam;
        if (source_.isAudioFile) {
            seam.key = seam.family = report_.seams.back().seam.key;
        }
        retrial.byKey.emplace(seam.key, index);
    }
    parallelFor(retrial.seams.size(), options_.search.jobs, [&](std::size_t index, int) {
        options_.search.tick();
        judge_.judgeEdited(score, retrial.seams[index]);
    });
}

void CureTrial::findWorse(const Score& edited, std::span<const Edit> edits,
                          Retrial& retrial) const {
    // A cure may uncover another cause at work, which is no harm as long as the seam is no worse
    // for it. Once a cue moves, a seam of the same name cuts the audio in another place, so it has
    // no before.
    std::set<std::string> known;
    std::map<std::string, Verdict> byRequest;
    const bool reorders = std::ranges::count(edits, Edit::Field::position, &Edit::field) > 0;
    for (const JudgedSeam& judged : unedited()) {
        for (const Fault& fault : judged.faults) {
            if (fault.severity != Severity::note) {
                const std::string suspect = suspectKeyOf(source_.score, judged.seam, fault);
                known.insert({suspect, judged.seam.family + suspect});
            }
        }
        if (reorders) {
            Verdict& worst = byRequest[requestOf(judged.seam)];
            worst = std::max(worst, judged.verdict());
        }
    }
    const bool hasMoved = std::ranges::any_of(edits, movesSeams);
    const auto isUncovered = [&](const JudgedSeam& judged, const JudgedSeam* before,
                                 const Fault& fault) {
        const Node* suspect = suspectOf(edited, judged.seam, fault);
        const auto isOwn = [&](const Edit& edit) {
            return suspect != nullptr &&
                   playedNodeOf(edited, edit).identity.id == suspect->identity.id;
        };
        if (reorders) {
            return judged.verdict() <=
                   (before != nullptr ? before->verdict() : byRequest[requestOf(judged.seam)]);
        }
        const Verdict was = before != nullptr ? before->verdict() : Verdict::clean;
        const std::string key = suspectKeyOf(edited, judged.seam, fault);
        const bool wasAtWork =
            fault.culprit.kind == Culprit::Kind::rule || known.contains(judged.seam.family + key);
        return known.contains(key) && std::ranges::none_of(edits, isOwn) &&
               (judged.verdict() <= was || (hasMoved && wasAtWork));
    };
    for (std::size_t index = 0; index < retrial.seams.size(); ++index) {
        const JudgedSeam& judged = retrial.seams[index];
        const auto place = byKey_.find(judged.seam.key);
        const JudgedSeam* before = place != byKey_.end() ? &unedited()[place->second] : nullptr;
        for (std::size_t at = 0; at < judged.faults.size(); ++at) {
            const Fault& fault = judged.faults[at];
            if (fault.severity == Severity::note ||
                (before != nullptr && isNoWorse(fault, *before)) ||
                isUncovered(judged, before, fault)) {
                continue;
            }
            retrial.worse.emplace_back(index, at);
            if (retrial.harm.empty()) {
                retrial.harm = fmt::format("it makes another fault ({}: {})",
                                           describe(judged.seam, edited), fault.message);
            }
        }
    }
}

void CureTrial::inspectAgain(const Score& edited, std::span<const Edit> edits, Retrial& retrial) {
    const std::set<ShortId> ids = neighboursOf(source_.score, edits);
    std::vector<Seam> before;
    std::vector<Seam> after;
    const auto isNear = [&](const Seam& seam) {
        return ids.contains(seam.owner) || ids.contains(seam.from) || ids.contains(seam.to);
    };
    for (const JudgedSeam& judged : unedited()) {
        if (const Seam& seam = judged.seam; isNear(seam)) {
            before.push_back(seam);
            if (!retrial.touches(seam.owner, seam.rule, {seam.from, seam.to})) {
                after.push_back(seam);
            }
        }
    }
    std::ranges::transform(retrial.seams, std::back_inserter(after), &JudgedSeam::seam);
    const auto inspect = [&](const Score& score, std::span<const Seam> seams) {
        Inspection inspection{score, source_.media, seams, options_.search, cache_};
        for (const ShortId id : ids) {
            if (const Node* node = score.node(id)) {
                inspection.nodes.push_back(node);
            }
        }
        judgeScore(inspection);
        return inspection;
    };
    const Inspection was = inspect(source_.score, before);
    const Inspection is = inspect(edited, after);
    for (const Cause& cause : is.causes) {
        const Finding& finding = cause.finding;
        const auto isSame = [&](const Cause& other) {
            return other.finding.id() == finding.id() && other.finding.severity >= finding.severity;
        };
        if (finding.severity != Severity::note) {
            retrial.causes.insert(finding.id());
            if (retrial.harm.empty() && std::ranges::none_of(was.causes, isSame)) {
                retrial.harm = "it makes another fault (" + finding.message + ")";
            }
        }
    }
    for (const SegmentLoudness& row : is.loudness) {
        const auto earlier =
            std::ranges::find(was.loudness, row.object.id,
                              [](const SegmentLoudness& each) { return each.object.id; });
        const auto apart = [](const SegmentLoudness& each) {
            return std::abs(each.fromSiblings.value_or(Decibels{}).value);
        };
        const bool isEdited = std::ranges::count(edits, row.object.id, [&](const Edit& edit) {
                                  return playedNodeOf(edited, edit).identity.id;
                              }) > 0;
        if (retrial.harm.empty() && isEdited && earlier != was.loudness.end() &&
            apart(row) > std::max(apart(*earlier) + 1, 4.0)) {
            retrial.harm = fmt::format("it leaves {} {:.0f} dB from its siblings", row.object.name,
                                       apart(row));
        }
    }
}

Retrial CureTrial::tryEverywhere(std::span<const Edit> edits) {
    learnUnedited();
    Retrial retrial{.touches = seamsTouchedBy(source_.score, edits, unheard_)};
    judgeUnedited(retrial.touches);
    const bool isHeld = withEdits(edits, [&](const Score& edited) {
        SearchResult found = search_->some(edited, retrial.touches);
        retrial.harm = found.failures.empty() ? brokenBars(source_, edited, edits, cache_)
                                              : found.failures.front().message;
        judgeAll(edited, std::move(found), retrial);
        findWorse(edited, edits, retrial);
        inspectAgain(edited, edits, retrial);
    });
    if (!isHeld) {
        return {
            .touches = [](ShortId, std::size_t, std::initializer_list<ShortId>) { return false; },
            .harm = "a scene has no key for it"};
    }
    return retrial;
}

Retrial CureTrial::tryAt(std::span<const Edit> edits, std::span<const Seam* const> seams) {
    learnUnedited();
    Retrial retrial{.harm = "a scene has no key for it"};
    retrial.touches = seamsLike(seams);
    withEdits(edits, [&](const Score& edited) {
        retrial.harm = brokenBars(source_, edited, edits, cache_);
        if (retrial.harm.empty()) {
            SearchResult found = search_->some(edited, retrial.touches);
            std::erase_if(found.seams, [&](const Seam& seam) {
                return std::ranges::count(seams, seam.key, &Seam::key) == 0;
            });
            judgeAll(edited, std::move(found), retrial);
            judgeUnedited(retrial.touches);
            findWorse(edited, edits, retrial);
        }
    });
    return retrial;
}

std::vector<Remedy> CureTrial::remediesAfter(std::span<const Edit> edits, const Seam& seam,
                                             const Fault& fault) {
    std::vector<Remedy> remedies;
    // An audio file is cured by making a new one, which is the loop finder's work.
    if (!source_.isAudioFile) {
        withEdits(edits, [&](const Score& edited) {
            remedies = remediesFor(edited, source_.media, seam, fault);
        });
    }
    return remedies;
}

} // namespace segue

#pragma once

#include "findings/fault.hpp"
#include "findings/finding.hpp"

#include <optional>

// What a check found. It holds no pointer into the Score.
namespace segue {

/// From best to worst, but for `notJudged`.
enum class Verdict { notJudged, clean, note, warning, error };

/// "not-judged", "clean", "note", "warning" or "error".
std::string_view nameOf(Verdict verdict);

struct JudgedSeam {
    /// Its `owner`, `fromTarget` and `toTarget` place it in a matrix, and `place` within the cell.
    Seam seam;
    /// stableId of the seam's key.
    std::string id;
    /// "Explore-A > Combat-A at bar 3".
    std::string title;
    /// The rule that won, for people. Empty where none applies.
    std::string rule;

    /// Worst first.
    std::vector<Fault> faults;
    /// For each fault, the finding that it went into, in CheckReport::findings.
    std::vector<std::size_t> findings;
    /// The names of media that would sound here but cannot play, or that are all silence. If any,
    /// it was not judged.
    std::vector<std::string> missingMedia;
    /// The verdict is that of an earlier check, since nothing that it depends on has changed.
    bool cached = false;

    Verdict verdict() const;
};

/// One of `count` parts of a check that together judge each seam once. `index` is from 1.
struct Shard {
    int index = 1;
    int count = 1;
};

struct Coverage {
    /// Seams that the search listed, before any were left to other shards.
    std::size_t found = 0;
    /// Of CheckReport::seams. Those judged include those cached.
    std::size_t judged = 0;
    std::size_t cached = 0;
    std::size_t notJudged = 0;
    /// What was sampled and not exhausted: a sentence each.
    std::vector<std::string> sampled;
    /// Seams that the search meant to reach but the sequencer did not come to: a line each.
    std::vector<std::string> unplayed;
};

/// One row of the table by which levels are judged.
struct SegmentLoudness {
    /// The playlist or the switch container.
    Identity parent;
    /// A segment; or under a switch container a playlist too, at the median of its segments.
    Identity object;
    /// In LUFS, between its cues and ahead of the bus effects.
    Decibels loudness;
    Decibels volume;
    /// From the median of the others. Nothing if no other could be measured.
    std::optional<Decibels> fromSiblings;
};

struct CheckReport {
    /// The path as given.
    std::string source;
    /// In the order of the search.
    std::vector<JudgedSeam> seams;
    /// Worst first: those of seams, of settings and of missing media.
    std::vector<Finding> findings;
    Coverage coverage;
    /// By parent.
    std::vector<SegmentLoudness> loudness;
    /// Features that sound at its seams but are not rendered, and so were not heard.
    std::vector<Diagnostic> notRendered;

    /// The worst severity among the findings that are not accepted.
    std::optional<Severity> worst() const;
    /// Whether its seams list it, for one of `findings`. If not, it is of the settings or of
    /// missing media.
    bool isOfSeams(const Finding& finding) const;
    /// Null for an unknown id.
    const JudgedSeam* seam(std::string_view id) const;
};

} // namespace segue

#pragma once

#include "base/loop.hpp"
#include "findings/fault.hpp"
#include "findings/seam.hpp"
#include "score/edit.hpp"

namespace segue {

/// The faults of one kind that one object or one pair has, under the id by which a baseline knows
/// them however they are grouped into findings. Version 1 had a finding for each.
struct Symptom {
    std::string id;
    DiagnosticKind kind = DiagnosticKind::click;
    Severity severity = Severity::note;
    /// Of the largest. More is worse.
    Amount size;
};

/// One thing to mend, however many seams show it.
struct Finding : Diagnostic {
    /// What tells it from every other finding. Make it of object ids and the like, so that renames
    /// and edits elsewhere leave it alone. If it is empty, `object` stands in.
    std::string cause;
    /// If not, its id stays as it is when another of its faults comes to be the worst.
    bool idHasKind = true;
    /// The transition rule that won, for people. Empty where none applies.
    std::string rule;
    /// What to change in `object`, and what that is now: "Exit Cue", "12.890 s". May be empty.
    std::string property;
    std::string value;
    /// The figure behind the verdict, for people: "14 dB above the music around it, at 4 kHz".
    std::string measurement;
    /// A line for each part of a finding that has many, such as each missing file.
    std::vector<std::string> details;
    /// Of its object in Wwise. Empty if it has none.
    std::string guid;
    /// Of its object in a scene: the TOML key of its layer or its piece.
    std::string key;
    /// `cure` as data, where it can be made by changing values.
    std::vector<Edit> edits;
    /// For an audio file: the loop that cures it, of which the edits give only the two points.
    std::optional<Loop> loop;
    /// Why those edits are only advice. Empty if they were tried, and held.
    std::string doubt;
    /// Its cure is verified, and lies in files that Segue can edit.
    bool isFixable = false;
    /// Of its largest fault, so that a baseline can tell when it has grown. More is worse.
    std::optional<Amount> size;
    std::vector<Symptom> symptoms;
    /// The seam at which it is best heard, if it shows at one.
    std::optional<Seam> example;
    /// A command line that renders that seam.
    std::string command;
    /// In CheckReport::seams, worst first. Empty for a fault in the settings.
    std::vector<std::size_t> seams;
    /// How many of those it makes as bad as a warning; for a note, all.
    std::size_t spoilt = 0;
    /// Ranks findings of one severity: roughly, dB above the point where it can be heard, less
    /// 3 dB for each halving of how often a player meets it.
    double weight = 0;
    /// The team has said that its kind or its object does not matter.
    bool ignored = false;
    /// It is ignored, or the baseline has it, so it fails no check.
    bool accepted = false;

    bool isCureVerified() const { return !edits.empty() && doubt.empty(); }
    bool needsWork() const { return !accepted && severity != Severity::note; }
    /// Twelve hex digits: its name in a baseline and on the command line.
    std::string id() const;
};

/// Twelve hex digits that depend only on `text`, on every platform and in every release.
std::string stableId(std::string_view text);

} // namespace segue

#pragma once

#include "findings/fault.hpp"
#include "findings/seam.hpp"
#include "score/edit.hpp"

namespace segue {

/// One thing to mend, however many seams show it.
struct Finding : Diagnostic {
    /// With `kind`, what tells it from every other finding. Make it of object ids and the like, so
    /// that renames and edits elsewhere leave it alone. If it is empty, `object` stands in.
    std::string cause;
    /// The transition rule that won, for people. Empty where none applies.
    std::string rule;
    /// The figure behind the verdict, for people: "14 dB above the music around it, at 4 kHz".
    std::string measurement;
    /// A line for each part of a finding that has many, such as each missing file.
    std::vector<std::string> details;
    /// Of its object in Wwise. Empty if it has none.
    std::string guid;
    /// `cure` as data. There are some only if they were rendered, and the fault then went.
    std::vector<Edit> edits;
    /// Of its largest fault, so that a baseline can tell when it has grown. More is worse.
    std::optional<Amount> size;
    /// The seam at which it is best heard, if it shows at one.
    std::optional<Seam> example;
    /// A command line that renders that seam.
    std::string command;
    /// In CheckReport::seams, worst first. Empty for a fault in the settings.
    std::vector<std::size_t> seams;
    /// Ranks findings of one severity: roughly, dB above the point where it can be heard.
    double audibility = 0;
    /// The baseline has it, so it does not fail the check.
    bool accepted = false;

    bool isCureVerified() const { return !edits.empty(); }
    /// Twelve hex digits, from `kind` and `cause`: its name in a baseline.
    std::string id() const;
};

/// Twelve hex digits that depend only on `text`, on every platform and in every release.
std::string stableId(std::string_view text);

} // namespace segue

#pragma once

#include "app/planning/plan.hpp"
#include "base/tempo.hpp"

#include <set>

namespace segue {

bool isReaperProject(const std::filesystem::path& path);

/// The original clips of one or more plans, as the text of a REAPER project.
class ReaperProject {
public:
    explicit ReaperProject(SampleRate rate) : rate_(rate) {}

    /// A second after what is there already.
    void append(const Source& source, const Plan& plan);
    /// Returns a warning that names what it could not carry, if there is any such thing.
    std::vector<Diagnostic> write(const std::filesystem::path& path) const;

private:
    void addTempos(const Score& score, const Plan& plan);

    SampleRate rate_;
    /// Where the next plan starts.
    Milliseconds start_;
    /// The name of each track and the text of its items, in the order in which they first sound.
    std::vector<std::pair<std::string, std::string>> tracks_;
    std::vector<std::pair<Milliseconds, std::string>> markers_;
    std::vector<std::pair<Milliseconds, Tempo>> tempos_;
    std::set<std::string> notCarried_;
};

} // namespace segue

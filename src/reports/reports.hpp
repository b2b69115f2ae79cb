#pragma once

#include "app/checking/checking.hpp"
#include "app/comparing.hpp"
#include "app/fixing/fixing.hpp"
#include "app/looping/looping.hpp"
#include "app/rendering/batch.hpp"

// Results as text for other programs. The docs of each command list the keys. All is valid UTF-8,
// whatever the names.

namespace segue {

std::string listJson(const Source& source);
std::string planJson(const Source& source, const Plan& plan);
std::string renderJson(const Source& source, std::span<const JobResult> results);
std::string checkJson(const CheckResult& result);
/// `plan` is null for an undo, and `outcome` where the source was not checked again.
std::string fixJson(const FixPlan* plan, std::span<const std::filesystem::path> files,
                    const FixOutcome* outcome);
std::string loopJson(std::span<const LoopResult> results);
std::string diffJson(const DiffResult& result);

/// A case for each seam and for each other finding. A case fails for a finding of at least
/// `failOn` that is not accepted; with no `failOn`, none does.
std::string checkJunit(const CheckResult& result, std::optional<Severity> failOn);
/// If there is a JUnit file at `path`, makes it say that no check has finished, so that a run that
/// fails or is killed leaves no earlier pass behind. Throws Error for a file of another kind.
void voidJunit(const std::filesystem::path& path);

/// One HTML file that needs nothing else, of a check that kept its sources: the findings, the
/// matrices, and the audio of the worst seams, for as many as keep it small enough to send.
std::string checkHtml(const CheckResult& result, const Progress& progress);

} // namespace segue

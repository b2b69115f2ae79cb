#pragma once

#include "app/rendering/render.hpp"

namespace segue {

struct Job {
    /// As typed, so that an unknown name fails this job alone.
    std::string target;
    Script script;
    PlanOptions planOptions;
    /// With an empty `output`, it is named after the target, in the batch's folder, with
    /// `extension`. Its `jobs` is not used.
    RenderOptions renderOptions;
    /// What was wrong with its part of a job file. It then fails without being tried.
    std::optional<Diagnostic> problem;
};

struct Batch {
    std::vector<Job> jobs;
    std::filesystem::path folder;
    /// Threads for all the jobs together; 0 is one for each core.
    int threads = 0;
    /// The program that is to open the results, which may need a sidecar.
    std::string editor;
};

struct JobResult {
    /// The target's name, or the text that did not resolve.
    std::string name;
    std::optional<Target> target;
    std::vector<Change> assumed;
    /// From the first frame of its files.
    std::vector<Marker> markers;
    RenderResult rendered;
    /// Why it wrote nothing.
    std::optional<Diagnostic> failure;
};

/// What its files are named after. A scene's start is known by the scene's name.
std::string nameForOutput(const Source& source, const Target& target);

/// One result for each job, in their order. A failure does not stop the rest. Only cancelling
/// throws, and the files that were finished by then stay.
std::vector<JobResult> renderBatch(const Source& source, const Batch& batch,
                                   const Progress& progress = {});

/// These two read a job file, as docs/scripts.md describes it. `folder` takes the place of the one
/// that it names. They throw Error for what is wrong outside its jobs.
Batch parseJobFile(std::string_view text, const std::filesystem::path& file,
                   const std::optional<std::filesystem::path>& folder = {});
Batch readJobFile(const std::filesystem::path& file,
                  const std::optional<std::filesystem::path>& folder = {});

} // namespace segue

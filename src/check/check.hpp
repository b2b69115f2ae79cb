#pragma once

#include "check/search/search.hpp"
#include "findings/report.hpp"
#include "media/media_store.hpp"

#include <filesystem>
#include <functional>

// Finds the seams of one source, and says which sound wrong.
namespace segue {

struct CheckSource {
    /// The path as given, for the report.
    std::string name;
    const Score& score;
    MediaStore& media;
    /// The Score was made of one audio file, which is judged at its markers too.
    bool isAudioFile = false;
    /// From reading it.
    std::vector<Diagnostic> diagnostics;
    /// For a scene, whose keys each set several values: the Score that its file gives once the
    /// edits are written to it, or nothing if they cannot be. Empty where they apply as they are.
    std::function<std::optional<Score>(std::span<const Edit>)> rewrite;
};

struct CheckOptions {
    /// What to search under, and the threads for the whole check.
    SearchOptions search;
    Shard shard;
    /// If any, only the seams with these JudgedSeam::ids are judged.
    std::vector<std::string> seams;
    /// Where verdicts are kept from one check to the next. Empty keeps none.
    std::filesystem::path cacheFolder;
    /// Called from one thread at a time as seams are judged, and before that, with a `total` of 0,
    /// as they are searched for. To cancel, throw from it: the exception stops the check and is
    /// thrown again by runCheck.
    std::function<void(std::size_t done, std::size_t total)> progress;
    /// If set, it is called a few times on the caller's thread with the findings so far: see
    /// CheckRequest::provisional.
    std::function<void(CheckReport)> provisional;

    bool isWhole() const {
        return search.nodes.empty() && search.events.empty() && seams.empty() && shard.count == 1;
    }
};

/// No finding is accepted yet: see Baseline.
CheckReport runCheck(const CheckSource& source, const CheckOptions& options);

} // namespace segue

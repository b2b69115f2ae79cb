#pragma once

#include "check/report.hpp"
#include "library/names/name_index.hpp"
#include "media/media_store.hpp"

#include <filesystem>
#include <functional>

// Finds the seams of one source, and says which sound wrong.
namespace segue {

struct CheckSource {
    /// The path as given, for the report and for its commands.
    std::string name;
    const Score& score;
    MediaStore& media;
    /// The Score was made of one audio file, which is judged at its markers if it has any.
    bool isAudioFile = false;
    /// What else a command needs to open it the same way: "--platform", "Mac".
    std::vector<std::string> flags;
    /// For spelling its commands.
    std::shared_ptr<const NameIndex> names = std::make_shared<NameIndex>(score);
};

class Source;
/// `source` must outlive the result.
CheckSource checkSourceOf(const Source& source, std::string name);

/// One of `count` parts of a check that together judge each seam once. `index` is from 1.
struct Shard {
    int index = 1;
    int count = 1;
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
};

/// The user's own folder for CheckOptions::cacheFolder.
std::filesystem::path defaultCheckCache();

/// No finding is accepted yet: see Baseline.
CheckReport runCheck(const CheckSource& source, const CheckOptions& options);

} // namespace segue

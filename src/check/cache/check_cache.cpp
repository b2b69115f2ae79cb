#include "check/cache/check_cache.hpp"

#include "base/files.hpp"
#include "base/parallel.hpp"

namespace segue {
namespace {

std::filesystem::path cachePath(const CheckSource& source, const std::filesystem::path& folder,
                                const char* extension) {
    if (folder.empty() || source.isAudioFile) {
        return {};
    }
    std::error_code ignored;
    const auto place = std::filesystem::weakly_canonical(toPath(source.name), ignored);
    return folder / (stableId(toUtf8(place)) + extension);
}

/// A check of the whole asks for every file's fingerprint, and has steps that leave a core idle.
bool gainsByLookingAhead(const CheckSource& source, const CheckOptions& options) {
    return source.score.digest != 0 && !options.cacheFolder.empty() && options.seams.empty() &&
           options.search.nodes.empty() && options.search.events.empty() &&
           workerCount(options.search.jobs) > 1;
}

} // namespace

CheckCache::CheckCache(const CheckSource& source, const CheckOptions& options)
    : fingerprinter(source.score, gainsByLookingAhead(source, options)),
      verdicts(cachePath(source, options.cacheFolder, ".verdicts"), 0),
      ledger(cachePath(source, options.cacheFolder, ".ledger"), source.score, source.media,
             fingerprinter) {}

void CheckCache::save() const {
    verdicts.save();
    ledger.save();
}

} // namespace segue

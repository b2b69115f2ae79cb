#include "check/cache/check_cache.hpp"

#include "base/files.hpp"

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

} // namespace

CheckCache::CheckCache(const CheckSource& source, const std::filesystem::path& folder)
    : fingerprinter(source.score), verdicts(cachePath(source, folder, ".verdicts"), 0),
      ledger(cachePath(source, folder, ".ledger"), source.score, source.media, fingerprinter) {}

void CheckCache::save() const {
    verdicts.save();
    ledger.save();
}

} // namespace segue

#include "check/cache/verdict_cache.hpp"

#include "base/hasher.hpp"
#include "check/cache/fingerprint.hpp"
#include "check/cache/packing.hpp"
#include "media/open_media.hpp"
#include "media/source_key.hpp"

#include <cereal/types/array.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/variant.hpp>

namespace segue {

void serialize(auto& archive, Decibels& level) {
    archive(level.value);
}

void serialize(auto& archive, Milliseconds& time) {
    archive(time.count);
}

void serialize(auto& archive, Fault& fault) {
    // This fails to compile once a Fault gains a field.
    auto& [kind, severity, audibility, offset, amount, message, measurement, blame, culprit] =
        fault;
    archive(kind, severity, audibility, offset.count, amount, message, measurement, blame,
            culprit.kind, culprit.side);
}

void serialize(auto& archive, Onset& onset) {
    archive(onset.at, onset.strength);
}

void serialize(auto& archive, AudioFeatures& features) {
    auto& [onsets, power, bands, chroma] = features;
    archive(onsets, power, bands, chroma);
}

template <typename Value>
std::pair<Value, bool> VerdictCache::remember(std::uint64_t key,
                                              const std::function<Value()>& make) {
    if (const std::optional<CacheFile::Hit> hit = file_.find(key)) {
        return {unpack<Value>(hit->bytes), hit->fromEarlierCheck};
    }
    Value value = make();
    // Damage that shows only while decoding must show again in the next check.
    if (media_.lateProblems().empty()) {
        file_.add(key, pack(value));
    }
    return {std::move(value), false};
}

std::uint64_t VerdictCache::fingerprintOfWindow(const SeamWindow& window) {
    return fingerprintOf(window,
                         [this](const MediaSource& source) { return fingerprintOfMedia(source); });
}

VerdictCache::Verdict VerdictCache::recall(const SeamWindow& window,
                                           const std::function<std::vector<Fault>()>& judge) {
    auto [faults, fromEarlierCheck] = remember(fingerprintOfWindow(window), judge);
    return {std::move(faults), fromEarlierCheck};
}

std::optional<double>
VerdictCache::recallLoudness(const SeamWindow& window,
                             const std::function<std::optional<double>()>& measure) {
    return remember(Hasher().add("loudness", fingerprintOfWindow(window)).value(), measure).first;
}

const AudioFeatures& VerdictCache::features(const MediaSource& source) {
    const std::uint64_t key = Hasher().add("features", fingerprintOfMedia(source)).value();
    std::unique_lock lock(mutex_);
    Analysed& analysed = analysed_[key];
    lock.unlock();
    std::call_once(analysed.known, [&] {
        if (std::holds_alternative<MediaFile>(source.content)) {
            analysed.features =
                remember<AudioFeatures>(key, [&] { return analyse(media_.reader(source)); }).first;
        }
    });
    return analysed.features;
}

void VerdictCache::save() {
    const auto isUnchanged = [](const auto& entry) {
        return stampOf(findIgnoringCase(toPath(entry.first.first)).value_or("")) ==
               entry.second.stamp;
    };
    if (std::ranges::all_of(contents_, isUnchanged)) {
        file_.save();
    }
}

std::uint64_t VerdictCache::fingerprintOfMedia(const MediaSource& source) {
    // Missing media may lie near a seam that is judged, and another checkout has other paths.
    if (const MediaInfo& info = media_.info(source); info.problem) {
        return Hasher().add("unplayable", info.rate.hertz, info.length.count).value();
    }
    const auto* file = std::get_if<MediaFile>(&source.content);
    const std::optional<FileStamp> stamp =
        file_.isKept() ? media_.stampWhenOpened(source) : std::nullopt;
    if (!stamp) {
        return Hasher().add(SourceKey(source.content, source.edits).text()).value();
    }
    std::unique_lock lock(mutex_);
    Content& content = contents_[{file->path, file->offset}];
    lock.unlock();
    std::call_once(content.known, [&] {
        content.stamp = stamp;
        content.digest = digestOf(*file, *stamp);
    });
    return Hasher().add(content.digest, SourceKey(source.edits).text()).value();
}

/// As in git's index, a stamp that was seen before saves reading the file.
std::uint64_t VerdictCache::digestOf(const MediaFile& file, const FileStamp& stamp) {
    const std::uint64_t key =
        Hasher()
            .add(SourceKey(file, stamp.bytes, stamp.modified, stamp.changed, stamp.inode).text())
            .value();
    if (const std::optional<CacheFile::Hit> hit = file_.find(key)) {
        return unpack<std::uint64_t>(hit->bytes);
    }
    // Some file systems tell time in steps of 2 s, so a file this new could change again unseen.
    const bool isSettled =
        stamp.changed < std::chrono::system_clock::now() - std::chrono::seconds(3);
    const FileRegion region = locateMedia(file);
    constexpr std::size_t piece = 1 << 18;
    Hasher hash;
    for (std::uint64_t offset = 0; offset < region.size(); offset += piece) {
        hash.add(region.bytes(offset, piece));
    }
    if (isSettled) {
        file_.add(key, pack(hash.value()));
    }
    return hash.value();
}

} // namespace segue

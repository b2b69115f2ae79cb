#include "check/inspections/inspection.hpp"

#include "base/parallel.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace segue {
namespace {

struct JoinedMedia {
    const MediaSource* source = nullptr;
    const Node* user = nullptr;
    std::optional<Frames> codecDelay;
};

/// The media whose first frame is played at a join: of loops, and of clips at an entry cue.
std::vector<JoinedMedia> mediaAtJoins(const Inspection& inspection) {
    const Score& score = inspection.score;
    std::vector<JoinedMedia> uses;
    for (const Node* node : inspection.nodes) {
        const auto* sound = node->as<Sound>();
        if (sound != nullptr && sound->media && sound->loopCount.value != 1) {
            uses.push_back({&score.media.at(*sound->media), node});
        }
        const auto* track = node->as<Track>();
        const Node* parent = score.node(node->parent);
        if (track == nullptr || parent == nullptr || !parent->as<Segment>()) {
            continue;
        }
        for (const SubTrack& subTrack : track->subTracks) {
            for (const Clip& clip : subTrack.clips) {
                const auto fromEntry = clip.playAt - parent->as<Segment>()->entry;
                if (!clip.isMidi && std::abs(fromEntry.count) < 5) {
                    uses.push_back({&score.media.at(clip.media), node});
                }
            }
        }
    }
    return uses;
}

/// The first frame that comes within 30 dB of the loudest, and that loudest level.
std::pair<Frames, float> onsetOf(MediaReader& reader, int channels, FramePos from, Frames length) {
    std::vector<float> samples(static_cast<std::size_t>(length.count * channels));
    reader.read(from, samples);
    float peak = 0;
    for (const float sample : samples) {
        peak = std::max(peak, std::abs(sample));
    }
    const auto onset =
        std::ranges::find_if(samples, [&](float sample) { return std::abs(sample) > peak / 32; });
    return {{(onset - samples.begin()) / channels}, peak};
}

/// A decoded MP3 starts after a delay that is typical of its encoder. A late first note can look
/// the same, so the file must also end as an MP3 does: on a whole MP3 frame, or in padding.
std::optional<Frames> bakedCodecDelay(MediaStore& media, const MediaSource& source,
                                      const MediaInfo& info) {
    constexpr std::int64_t mp3Frame = 1152;
    constexpr std::array<std::int64_t, 5> usualDelays{528, 576, 1105, 2209, 2257};
    constexpr float audible = 0.003F;
    const auto* file = std::get_if<MediaFile>(&source.content);
    const bool wrapsWhole = !info.loop || info.loop->begin == FramePos{};
    if (file == nullptr || toLower(file->path).ends_with(".mp3") || !wrapsWhole ||
        info.length.count < 8 * mp3Frame) {
        return std::nullopt;
    }
    MediaReader& reader = media.reader(source);
    const auto [onset, peak] = onsetOf(reader, info.channels, {}, {3 * mp3Frame});
    const bool wholeFrames =
        info.length.count % mp3Frame == 0 || (info.length.count + usualDelays[2]) % mp3Frame == 0;
    // The codec smears a sudden start a little ahead, and the music may take a moment to rise.
    const std::int64_t early = wholeFrames ? 300 : 80;
    const std::int64_t late = wholeFrames ? 300 : 40;
    std::optional<Frames> nearest;
    for (const std::int64_t delay : usualDelays) {
        const std::int64_t miss = onset.count - delay;
        if (miss >= -early && miss <= late &&
            (!nearest || std::abs(miss) < std::abs(onset.count - nearest->count))) {
            nearest = Frames{delay};
        }
    }
    if (!nearest || peak <= audible) {
        return std::nullopt;
    }
    const auto peakBeforeEnd = [&](std::int64_t frames) {
        return onsetOf(reader, info.channels, {info.length.count - frames}, {frames}).second;
    };
    const float ending = peakBeforeEnd(2 * mp3Frame);
    const bool padded = ending > audible && peakBeforeEnd(32) < ending / 100;
    // A fade-in is quiet at first too, but then takes its time.
    const bool sudden = onsetOf(reader, info.channels, {onset.count}, {400}).second > peak / 4;
    return sudden && (wholeFrames || padded) ? nearest : std::nullopt;
}

void reportPadding(Inspection& inspection, const JoinedMedia& use) {
    const auto delay = toMilliseconds(*use.codecDelay, inspection.media.info(*use.source).rate);
    Finding finding;
    // A soft attack takes as long as the shorter delays, which matter only if a gap is heard.
    finding.severity = delay.count > 20 ? Severity::warning : Severity::note;
    finding.property = "audio file";
    finding.value = use.source->name;
    finding.kind = DiagnosticKind::mp3Padding;
    finding.cause = use.source->name;
    finding.message = fmt::format("{} seems to be a decoded MP3, and starts {} late",
                                  use.source->name, spoken(delay));
    finding.cure = fmt::format(
        "export it from the original mix; or cut its first {} frames, and the silence at its end",
        use.codecDelay->count);
    finding.measurement = fmt::format("about {} frames of silence first, as an MP3 codec leaves",
                                      use.codecDelay->count);
    const ShortId played = use.user->as<Track>() ? use.user->parent : use.user->identity.id;
    inspection.report(use.user->identity, std::move(finding)).explains = explainsEdgesOf(played);
}

} // namespace

void inspectMp3Padding(Inspection& inspection) {
    auto uses = mediaAtJoins(inspection);
    parallelFor(uses.size(), inspection.options.jobs, [&](std::size_t at, int) {
        const MediaSource& source = *uses[at].source;
        uses[at].codecDelay =
            bakedCodecDelay(inspection.media, source, inspection.media.info(source));
    });
    std::set<std::pair<std::string, std::uint64_t>> reported;
    for (const JoinedMedia& use : uses) {
        const auto* file = std::get_if<MediaFile>(&use.source->content);
        if (use.codecDelay && reported.emplace(file->path, file->offset).second) {
            reportPadding(inspection, use);
        }
    }
}

} // namespace segue

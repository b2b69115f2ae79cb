#include "app/rendering/reaper/reaper.hpp"

#include "app/outputs/own_files.hpp"
#include "app/planning/voice_facts.hpp"
#include "app/rendering/reaper/items.hpp"
#include "app/rendering/stems.hpp"
#include "base/files.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace segue {
namespace {

/// The format has no escapes: a text goes between whichever of three marks it does not contain.
std::string quotedForReaper(std::string text) {
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' '; }, ' ');
    for (const char mark : {'"', '\''}) {
        if (text.find(mark) == std::string::npos) {
            return mark + text + mark;
        }
    }
    std::ranges::replace(text, '`', '\'');
    return '`' + text + '`';
}

std::string_view sourceTypeOf(const std::filesystem::path& file) {
    for (const auto& [extension, type] :
         {std::pair{".mp3", "MP3"}, {".ogg", "VORBIS"}, {".flac", "FLAC"}, {".opus", "OPUS"}}) {
        if (extensionOf(file) == extension) {
            return type;
        }
    }
    return "WAVE";
}

/// Straight fades to and from silence become the item's own, which are easier to edit. REAPER's
/// other shapes are not Wwise's, so all else goes into the take's volume envelope.
std::string itemText(const ReaperItem& item, Milliseconds position,
                     const std::filesystem::path& file, SampleRate rate) {
    const auto seconds = [&](Frames length) { return toMilliseconds(length, rate).seconds(); };
    const double peak = std::ranges::max(item.gains, {}, &ReaperItem::Point::gain).gain;
    const auto isFull = [&](const ReaperItem::Point& point) { return point.gain >= peak * 0.999; };
    std::span body = item.gains;
    const bool fadesIn = peak > 0 && body.front().gain == 0 && isFull(body[1]);
    const bool fadesOut = peak > 0 && body.back().gain == 0 && isFull(body[body.size() - 2]);
    body = body.first(body.size() - (fadesOut ? 1 : 0)).subspan(fadesIn ? 1 : 0);
    const bool isPlain = std::ranges::all_of(body, isFull);
    std::string text = fmt::format(
        "    <ITEM\n      POSITION {:.9f}\n      LENGTH {:.9f}\n      LOOP 0\n      FADEIN 0 "
        "{:.9f} 0\n      FADEOUT 0 {:.9f} 0\n"
        "      NAME {}\n      VOLPAN {:.9f} 0 1 -1\n      SOFFS {:.9f}\n      PLAYRATE {:.12f} 0 0 "
        "-1\n      <SOURCE {}\n        FILE {}\n      >\n",
        position.seconds(), seconds(item.span.length()), isPlain ? seconds(body.front().at) : 0,
        isPlain ? seconds(item.span.length() - body.back().at) : 0,
        quotedForReaper(toUtf8(file.filename())), peak, item.offset.seconds(), item.speed,
        sourceTypeOf(file), quotedForReaper(toUtf8(file)));
    if (!isPlain) {
        text += "      <VOLENV\n        ACT 1\n        VIS 1 1 1\n";
        for (const ReaperItem::Point& point : item.gains) {
            // A take's envelope runs at the take's own speed.
            text += fmt::format("        PT {:.9f} {:.9f} 0\n", seconds(point.at) * item.speed,
                                point.gain / peak);
        }
        text += "      >\n";
    }
    return text + "    >\n";
}

} // namespace

bool isReaperProject(const std::filesystem::path& path) {
    return extensionOf(path) == ".rpp";
}

void ReaperProject::addTempos(const Score& score, const Plan& plan) {
    std::map<FramePos, Tempo> changes;
    for (const SegmentPlay& play : plan.timeline.plays) {
        if (play.role != SegmentPlay::Role::stinger && plan.hears(play.active)) {
            // On the first bar line that is heard, since REAPER starts a bar at each of these.
            const Tempo tempo = tempoOf(score, play);
            const Milliseconds into =
                toMilliseconds(std::max(play.active.begin, plan.range.begin) - play.cues.begin,
                               plan.timeline.rate);
            const FramePos line =
                play.cues.begin +
                toFrames(tempo.bar() * std::ceil(into.count / tempo.bar().count - 1e-4),
                         plan.timeline.rate);
            if (play.active.contains(line) && plan.range.contains(line)) {
                changes[line] = tempo;
            }
        }
    }
    for (const auto& [line, tempo] : changes) {
        const Milliseconds at =
            start_ + toMilliseconds(line - plan.range.begin, plan.timeline.rate);
        if (tempos_.empty() || tempos_.back().second != tempo ||
            std::abs(std::remainder((at - tempos_.back().first).count, tempo.bar().count)) > 1) {
            tempos_.emplace_back(at, tempo);
        }
    }
}

void ReaperProject::append(const Source& source, const Plan& plan) {
    const Timeline& timeline = plan.timeline;
    const auto placeOf = [&](FramePos at) {
        return start_ + toMilliseconds(at - plan.range.begin, timeline.rate);
    };
    for (const Voice& voice : timeline.voices) {
        if (!plan.hears(voice.span) ||
            std::holds_alternative<SilenceGenerator>(voice.media->content)) {
            continue;
        }
        const MediaInfo& info = source.media().info(*voice.media);
        const std::filesystem::path file = fileOf(*voice.media);
        if (file.empty() || info.problem) {
            notCarried_.insert(
                info.problem
                    ? "media that cannot play"
                    : "audio that has no file of its own, as in a bank or from a generator");
            continue;
        }
        notCarried_.merge(notCarriedOf(plan, voice, info));
        const std::string name = trackNameOf(source.score(), timeline, voice);
        auto track = std::ranges::find(tracks_, name, [](const auto& each) { return each.first; });
        track = track != tracks_.end() ? track : tracks_.emplace(track, name, "");
        for (const ReaperItem& item : itemsOf(plan, voice, info)) {
            track->second += itemText(item, placeOf(item.span.begin), file, timeline.rate);
        }
    }
    for (const Marker& marker : plan.markers()) {
        markers_.emplace_back(placeOf(marker.at), marker.label());
    }
    if (plan.loop) {
        markers_.emplace_back(placeOf(plan.loop->begin), "Loop start");
    }
    if (plan.wrapCrossfade.count > 0) {
        notCarried_.insert("the crossfade at the file's wrap");
    }
    addTempos(source.score(), plan);
    start_ = placeOf(plan.range.end) + fromSeconds(1);
}

std::vector<Diagnostic> ReaperProject::write(const std::filesystem::path& path) const {
    const Tempo first = tempos_.empty() ? Tempo{} : tempos_.front().second;
    // Items keep their times when a tempo is edited.
    std::string text =
        fmt::format("<REAPER_PROJECT 0.1 \"6.0\" 0\n  SAMPLERATE {} 1 0\n  TIMELOCKMODE 0\n  TEMPO "
                    "{:.9g} {} {}\n  <TEMPOENVEX\n    ACT 1\n",
                    rate_.hertz, first.bpm, first.beatsPerBar, first.beatValue);
    for (const auto& [at, tempo] : tempos_) {
        // The last field lets the bar before it be a part of one.
        text += fmt::format("    PT {:.9f} {:.9g} 1 {} 0 5\n", at.seconds(), tempo.bpm,
                            tempo.beatsPerBar + (tempo.beatValue << 16));
    }
    text += "  >\n";
    for (std::size_t number = 0; const auto& [at, label] : markers_) {
        text += fmt::format("  MARKER {} {:.9f} {} 0\n", ++number, at.seconds(),
                            quotedForReaper(label));
    }
    for (const auto& [name, items] : tracks_) {
        text += fmt::format("  <TRACK\n    NAME {}\n{}  >\n", quotedForReaper(name), items);
    }
    writeFile(path, text + ">\n");
    noteOwnFile(path);
    if (notCarried_.empty()) {
        return {};
    }
    return {{.severity = Severity::warning,
             .kind = DiagnosticKind::notCarried,
             .message = fmt::format("does not carry: {}", fmt::join(notCarried_, "; ")),
             .file = toUtf8(path),
             .cure = "render stems to hear those too",
             .options = {"stems"}}};
}

} // namespace segue

#include "program.hpp"

#include "base/random.hpp"
#include "media/cue_markers.hpp"

#include <fmt/format.h>

namespace segue::test {

std::string clipTrack(const std::string& name, const std::string& file, double begin, double end,
                      const std::string& more) {
    const auto clip = wrap(
        "MusicClip",
        props(fmt::format("PlayAt={}; BeginTrimOffset={}; EndTrimOffset={}", -begin, begin, end)) +
            ref("AudioSourceRef", file));
    return object("MusicTrack", name,
                  more + children(audioFile(file)) +
                      wrap("SequenceList", wrap("MusicTrackSequence", wrap("ClipList", clip))));
}

std::string segmentOf(const std::string& name, Timing cues, const std::string& tracks) {
    const auto cue = [](int type, double at) {
        return wrap("MusicCue", props(fmt::format("CueType={}; TimeMs={}", type, at)));
    };
    return object("MusicSegment", name,
                  wrap("CueList", cue(0, cues.entry) + cue(1, cues.exit)) + children(tracks));
}

std::string itemOf(const std::string& segment, int loops, const std::string& id) {
    return object("MusicPlaylistItem", "item " + segment + id,
                  props(fmt::format("PlaylistItemType=1; LoopCount={}", loops)) +
                      refs("Segment=" + segment));
}

std::string groupOf(const std::string& id, std::string_view properties, const std::string& items) {
    return object("MusicPlaylistItem", "group " + id, props(properties) + children(items));
}

std::string playlistOf(const std::string& name, const std::string& root,
                       const std::string& segments) {
    return object("MusicPlaylistContainer", name, wrap("Playlist", root) + children(segments));
}

std::string eventOf(const std::string& name, int actionType, const std::string& target) {
    const auto action =
        object("Action", name + " action",
               props(fmt::format("ActionType={}", actionType)) + refs("Target=" + target));
    return object("Event", name, children(action));
}

Audio exactNoise(std::uint64_t seed, std::int64_t frames, int hertz) {
    RandomStream random(seed, 0);
    Audio audio{hertz, 2, std::vector<float>(2 * frames)};
    for (float& sample : audio.samples) {
        sample = (static_cast<float>(random.below(16'000)) - 8000) / 32768;
    }
    return audio;
}

Audio sliceOf(const Audio& audio, std::int64_t begin, std::int64_t end) {
    const auto at = [&](std::int64_t frame) {
        return audio.samples.begin() + std::min(frame, audio.frames()) * audio.channels;
    };
    return {audio.hertz, audio.channels, {at(begin), at(end)}};
}

void mixInto(Audio& mix, const Audio& part, std::int64_t at) {
    for (std::size_t i = 0; i < part.samples.size() && 2 * at + i < mix.samples.size(); ++i) {
        mix.samples[2 * at + i] += part.samples[i];
    }
}

double largestDifference(const Audio& a, const Audio& b) {
    if (a.samples.size() != b.samples.size() || a.samples.empty()) {
        return HUGE_VAL;
    }
    float largest = 0;
    const float* other = b.samples.data();
    for (const float sample : a.samples) {
        const float difference = std::abs(sample - *other++);
        largest = difference <= largest ? largest : std::isnan(difference) ? HUGE_VALF : difference;
    }
    return largest;
}

ProcessRequest ProgramTest::requestFor(const Words& arguments) const {
    ProcessRequest request{{toUtf8(buildFolder() / "segue")},
                           folder.path(),
                           {{"SEGUE_CONFIG_DIR", toUtf8(folder / "config")},
                            {"SEGUE_CACHE_DIR", toUtf8(folder / "cache")}}};
    request.arguments.insert(request.arguments.end(), arguments.begin(), arguments.end());
    return request;
}

ProcessResult ProgramTest::run(const Words& arguments) const {
    return runProcess(requestFor(arguments));
}

ProcessResult ProgramTest::runInShell(const std::string& line, const Words& arguments) const {
    ProcessRequest request = requestFor(arguments);
    request.arguments.insert(request.arguments.begin(), {"sh", "-c", line, "sh"});
    return runProcess(request);
}

ProcessResult ProgramTest::runLimited(const Words& limits, const Words& arguments) const {
    return runInShell(fmt::format("ulimit {} && exec \"$@\"", fmt::join(limits, " && ulimit ")),
                      arguments);
}

Audio ProgramTest::render(Words arguments, const std::string& output) const {
    arguments.insert(arguments.begin(), {"render", "P.wproj", "--format", "f32", "-o", output});
    const ProcessResult result = run(arguments);
    EXPECT_EQ(result.status, 0) << result.errors;
    EXPECT_EQ(result.output, "");
    return result.status == 0 ? audioOf(output) : Audio{};
}

void ProgramTest::addAudio(const std::string& name, const Audio& audio) const {
    folder.write("Originals/SFX/" + name, encode(audio, Codec::wavFloat));
}

void ProgramTest::writeSong() {
    addAudio("intro.wav", introAudio);
    addAudio("loop.wav", loopAudio);
    setMusic(
        playlistOf("Song", groupOf("song", "LoopCount=1", itemOf("Intro") + itemOf("Loop", 0)),
                   segmentOf("Intro", {0, 1000}, clipTrack("Horn", "intro.wav", 0, 1500)) +
                       segmentOf("Loop", {250, 2250}, clipTrack("Band", "loop.wav", 0, 3000))));
}

Cues ProgramTest::cuesOf(const std::string& file) const {
    Cues cues;
    for (const CueMarker& marker : readCueMarkers(folder / file)) {
        cues.emplace_back(marker.at.index, marker.label);
    }
    return cues;
}

Words ProgramTest::filesIn(const std::string& name) const {
    Words names;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder / name, error)) {
        names.push_back(toUtf8(entry.path().filename()));
    }
    std::ranges::sort(names);
    return names;
}

} // namespace segue::test

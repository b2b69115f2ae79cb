#pragma once

#include "audio_files/audio_files.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "project/sketch.hpp"

// Runs the real program on small projects that the tests write.
namespace segue::test {

using Words = std::vector<std::string>;
/// Frames and labels.
using Cues = std::vector<std::pair<std::int64_t, std::string>>;

/// In milliseconds.
struct Timing {
    double entry = 0;
    double exit = 1000;
};

/// One clip of `file`, from `begin` to `end` in the file, with `begin` at the segment's start.
std::string clipTrack(const std::string& name, const std::string& file, double begin, double end,
                      const std::string& more = {});
std::string segmentOf(const std::string& name, Timing cues, const std::string& tracks);
/// A playlist's item; `id` tells apart those of one segment.
std::string itemOf(const std::string& segment, int loops = 1, const std::string& id = {});
std::string groupOf(const std::string& id, std::string_view properties, const std::string& items);
std::string playlistOf(const std::string& name, const std::string& root,
                       const std::string& segments);
std::string eventOf(const std::string& name, int actionType, const std::string& target);

/// Stereo noise that is exact in 16 bits, and quiet enough for four to add up unclipped.
Audio exactNoise(std::uint64_t seed, std::int64_t frames, int hertz = 48000);
Audio sliceOf(const Audio& audio, std::int64_t begin, std::int64_t end);
/// Adds `part` from frame `at` on, as far as it fits.
void mixInto(Audio& mix, const Audio& part, std::int64_t at);
/// Infinite if their lengths differ.
double largestDifference(const Audio& a, const Audio& b);

class ProgramTest : public ProjectTest {
protected:
    ProcessRequest requestFor(const Words& arguments) const;
    ProcessResult run(const Words& arguments) const;
    /// By way of a line of shell that runs "$@".
    ProcessResult runInShell(const std::string& line, const Words& arguments) const;
    /// Under the shell's `ulimit` with each of these settings.
    ProcessResult runLimited(const Words& limits, const Words& arguments) const;
    /// Runs `render` on the project in floats, expects it to succeed, and reads its file.
    Audio render(Words arguments, const std::string& output = "out.wav") const;

    void addAudio(const std::string& name, const Audio& audio) const;
    void setMusic(const std::string& content) { unit("Containers/Music.wwu", content); }
    /// "Song": Intro (1 s and a tail of 0.5), then for ever Loop (a pickup of 0.25, 2 s, and a tail
    /// of 0.75). Their audio is introAudio and loopAudio.
    void writeSong();

    Cues cuesOf(const std::string& file) const;
    Audio audioOf(const std::string& file) const { return decodeWithSndfile(folder / file); }
    /// In a subfolder, hidden ones included, by name.
    Words filesIn(const std::string& name) const;

    const Audio introAudio = exactNoise(1, 72'000);
    const Audio loopAudio = exactNoise(2, 144'000);
    const std::string example = toUtf8(buildFolder() / "examples/lantern");
};

} // namespace segue::test

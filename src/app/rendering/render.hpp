#pragma once

#include "app/planning/plan.hpp"
#include "media/output/mix_meter.hpp"
#include "media/output/sidecar.hpp"

namespace segue {

enum class Stems { none, byTrack, byBus };

/// What flags, job files and the C API call the values of these, in the order of the values.
using OptionWords = std::initializer_list<std::string_view>;
inline const OptionWords sampleFormatWords{"s16", "s24", "f32"};
inline const OptionWords stemsWords{"none", "track", "bus"};
inline const OptionWords sidecarWords{"audacity", "reaper"};
/// The extensions that can be written, without their dots.
inline const OptionWords fileTypeWords{"wav", "flac", "ogg", "opus", "mp3"};
/// Those, and a REAPER project.
inline const OptionWords renderTypeWords{"wav", "flac", "ogg", "opus", "mp3", "rpp"};

template <typename Enum>
std::string_view wordFor(Enum value, OptionWords words) {
    return std::data(words)[static_cast<std::size_t>(value)];
}

/// R 128 counts nothing quieter, so nothing can be normalised to less.
inline constexpr Decibels quietestTarget{-70};

/// One stem for all the tracks or busses whose names fit any of its patterns. A pattern with no
/// star fits a name that has it anywhere, and letter case does not count.
struct StemGroup {
    std::string name;
    std::vector<std::string> patterns;
};

struct RenderedFile {
    /// With the labels and the loop as written, counted from the file's first frame.
    OutputSpec spec;
    std::vector<std::filesystem::path> sidecars;
    Clipping clipping;
    /// Of the mix before it is rounded or encoded.
    std::optional<Loudness> loudness;
};

struct RenderOptions {
    /// The file, whose extension chooses the format; with stems, their folder. Missing folders
    /// are made.
    std::filesystem::path output;
    SampleFormat format = SampleFormat::s24;
    Stems stems = Stems::none;
    std::vector<StemGroup> groups;
    /// Of the stems.
    std::string extension = ".wav";
    /// The names of other files in the stems' folder. No stem takes one, under any extension.
    std::vector<std::filesystem::path> besideStems;
    std::vector<Sidecar> sidecars;
    /// "Story.ogg.labels.txt", for when "Story.labels.txt" belongs to a "Story.wav".
    bool sidecarsKeepExtension = false;
    /// A marker whose label is empty is left out of the file.
    std::function<std::string(const Marker&)> labelFor = &Marker::label;
    bool measureLoudness = false;
    /// In LUFS. Without it the level is never changed.
    std::optional<Decibels> normalizeTo;
    /// A capture to lay the render under. The output is then a video.
    std::filesystem::path video;
    std::optional<Timecode> timestamp;
    /// Threads; 0 is one for each core.
    int jobs = 0;
    /// Hears of each file once it is whole, so also of those that stay when the rest is cancelled.
    /// In a batch, any thread may call it.
    std::function<void(const RenderedFile&)> onWritten = [](const RenderedFile&) {};
};

struct RenderResult {
    /// One, or one for each stem.
    std::vector<RenderedFile> files;
    /// The plan's, then those of the render: clipping, and damage that showed while decoding.
    std::vector<Diagnostic> diagnostics;
};

/// Writes the plan's range. Throws Error, also for an output that is one of the source's files;
/// an earlier output is then still whole.
RenderResult renderPlan(const Source& source, const Plan& plan, const RenderOptions& options,
                        const Progress& progress = {});

} // namespace segue

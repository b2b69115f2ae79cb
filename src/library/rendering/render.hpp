#pragma once

#include "library/planning/plan.hpp"
#include "media/output/mix_meter.hpp"
#include "media/output/sidecar.hpp"

namespace segue {

enum class Stems { none, byTrack, byBus };

/// R 128 counts nothing quieter, so nothing can be normalised to less.
inline constexpr Decibels quietestTarget{-70};

struct RenderOptions {
    /// The file, whose extension chooses the format; with stems, their folder. Missing folders
    /// are made.
    std::filesystem::path output;
    SampleFormat format = SampleFormat::s24;
    Stems stems = Stems::none;
    /// Of the stems.
    std::string extension = ".wav";
    std::vector<Sidecar> sidecars;
    /// A marker whose label is empty is left out of the file.
    std::function<std::string(const Marker&)> labelFor = &Marker::label;
    bool measureLoudness = false;
    /// In LUFS. Without it the level is never changed.
    std::optional<Decibels> normalizeTo;
    /// Threads; 0 is one for each core.
    int jobs = 0;
};

struct RenderedFile {
    /// With the labels and the loop as written, counted from the file's first frame.
    OutputSpec spec;
    std::vector<std::filesystem::path> sidecars;
    Clipping clipping;
    /// Of the mix before it is rounded or encoded.
    std::optional<Loudness> loudness;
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

/// Turns the names of objects into file names that are safe on every system, stay inside their
/// folder, and differ from each other even where letter case is ignored.
class FileNamer {
public:
    /// `extension` has its dot, or is empty for a folder.
    std::filesystem::path name(std::string_view objectName, std::string_view extension);
    /// For a name in the same folder that the user chose.
    void reserve(const std::filesystem::path& name);

private:
    std::unordered_set<std::string> taken_;
};

} // namespace segue

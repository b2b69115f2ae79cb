#pragma once

#include "app/source.hpp"
#include "media/output/sidecar.hpp"

#include <unordered_map>

namespace segue {

/// Chooses the names of outputs that the user has not named. They are safe on every system, stay
/// inside the folder, and differ from each other even where letter case is ignored. None replaces a
/// file that Segue did not write: it takes a number instead, and a warning says so.
class FileNamer {
public:
    /// The source must outlive it.
    FileNamer(const Source& source, std::filesystem::path folder)
        : source_(source), folder_(std::move(folder)) {}

    /// `extension` has its dot, or is empty for a folder.
    std::filesystem::path name(std::string_view objectName, std::string_view extension,
                               std::vector<Diagnostic>& diagnostics);
    /// For a name in the same folder that the user chose.
    void reserve(const std::filesystem::path& name);

private:
    const Source& source_;
    std::filesystem::path folder_;
    /// Each name in lower case, with the last number that was tried after it.
    std::unordered_map<std::string, int> taken_;
};

/// The sidecar of that kind that Segue wrote for an earlier `audio`, if it is still there.
std::optional<std::filesystem::path> earlierSidecar(Sidecar kind,
                                                    const std::filesystem::path& audio);

/// "Story.labels.txt". Where that is taken, or with `keepsExtension`, "Story.ogg.labels.txt".
std::filesystem::path nameSidecar(Sidecar kind, const std::filesystem::path& audio,
                                  bool keepsExtension, std::vector<Diagnostic>& diagnostics);

} // namespace segue

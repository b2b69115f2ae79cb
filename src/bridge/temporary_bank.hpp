#pragma once

#include "app/rendering/batch.hpp"
#include "wwise/authoring.hpp"

namespace segue {

/// A bank that Wwise generates for some jobs, so that they are heard with their converted media.
/// The Event that fills it is deleted as soon as Wwise is done, whether it succeeded or not, and
/// the bank's files go away with this object.
class TemporaryBank {
public:
    /// What Wwise logs, and an Event that could not be deleted, go to `diagnostics`.
    /// `progress` can cancel between calls. Throws Error.
    TemporaryBank(const wwise::Authoring& authoring, const Source& project,
                  std::span<const Job> jobs, Diagnostics& diagnostics, const Progress& progress);

    /// With the project's names, so that the same targets and scripts play from it.
    const Source& source() const { return *source_; }

private:
    /// Every file of that name in the folder, and in its folders for languages.
    struct Files {
        std::filesystem::path folder;
        std::string name;

        std::vector<std::filesystem::path> list() const;
        ~Files();
    };

    Files files_;
    std::optional<Source> source_;
};

} // namespace segue

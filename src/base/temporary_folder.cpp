#include "base/temporary_folder.hpp"

#include "base/diagnostics.hpp"
#include "base/files.hpp"

#include <fmt/format.h>

#include <random>

namespace segue {

TemporaryFolder::TemporaryFolder() {
    std::random_device random;
    std::error_code error;
    path_ = std::filesystem::temp_directory_path(error) /
            fmt::format("segue-{:08x}{:08x}", random(), random());
    if (error || !std::filesystem::create_directory(path_, error)) {
        throw Error(
            {.kind = DiagnosticKind::unwritable,
             .message = "a temporary folder cannot be made: " + error.message(),
             .file = toUtf8(path_),
             .cure = "point TMPDIR, or TEMP on Windows, at a folder that you may write to"});
    }
    std::filesystem::permissions(path_, std::filesystem::perms::owner_all, error);
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

} // namespace segue

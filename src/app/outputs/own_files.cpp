#include "app/outputs/own_files.hpp"

#include "base/environment.hpp"
#include "base/file_stamp.hpp"
#include "base/files.hpp"
#include "findings/finding.hpp"

#include <fmt/format.h>

#include <fstream>

namespace segue {
namespace {

namespace fs = std::filesystem;

/// A record is an empty file, so that runs need take no turns. Its name leaves out the folder,
/// which may be moved, and has the two ends, where taggers that keep the date make their changes.
fs::path recordOf(const fs::path& file, const fs::path& audio) {
    try {
        const InputFile input(file);
        std::array<char, 2048> ends{};
        const auto bytes = std::as_writable_bytes(std::span(ends));
        input.read(0, bytes.first(ends.size() / 2));
        input.read(input.size() - std::min<std::uint64_t>(input.size(), ends.size() / 2),
                   bytes.last(ends.size() / 2));
        const auto modified = stampOf(file).value_or(FileStamp{}).modified.time_since_epoch();
        return cacheFolder() / "written" /
               stableId(fmt::format("{}/{}/{}/{}/{}", toUtf8(file.filename()),
                                    toUtf8(audio.filename()), input.size(), modified.count(),
                                    std::string_view(ends.data(), ends.size())));
    } catch (const Error&) {
        return {};
    }
}

} // namespace

bool isOwnFile(const fs::path& file, const fs::path& audio) {
    std::error_code error;
    return fs::exists(recordOf(file, audio), error);
}

void noteOwnFile(const fs::path& file, const fs::path& audio) {
    const fs::path record = recordOf(file, audio);
    std::error_code ignored;
    fs::create_directories(record.parent_path(), ignored);
    const std::ofstream made(record);
}

} // namespace segue

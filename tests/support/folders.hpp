#pragma once

#include <filesystem>
#include <string_view>

namespace segue::test {

/// A new empty folder that goes away with this object.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(std::string_view utf8Name) const;
    /// Makes the folders on the way, and returns the file's path.
    std::filesystem::path write(std::string_view utf8Name, std::string_view bytes) const;

private:
    std::filesystem::path path_;
};

/// For this process. An empty path gives Segue its usual folder back.
void setFolderVariable(const char* name, const std::filesystem::path& folder);

std::filesystem::path sourceFolder();
std::filesystem::path buildFolder();

/// Other people's projects and loops: $SEGUE_SHARED, else "shared" beside the checkout. It is no
/// part of Segue, so a test that needs it skips itself where it does not exist.
std::filesystem::path sharedFolder();

} // namespace segue::test

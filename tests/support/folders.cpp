#include "support/folders.hpp"

#include "base/files.hpp"

#include <cstdlib>
#include <fstream>
#include <random>

namespace segue::test {

ScratchFolder::ScratchFolder()
    : path_(std::filesystem::temp_directory_path() /
            ("segue-test-" + std::to_string(std::random_device{}()))) {
    std::filesystem::create_directories(path_);
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::operator/(std::string_view utf8Name) const {
    return path_ / toPath(utf8Name);
}

std::filesystem::path ScratchFolder::write(std::string_view utf8Name,
                                           std::string_view bytes) const {
    auto file = *this / utf8Name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
}

void setFolderVariable(const char* name, const std::filesystem::path& folder) {
#ifdef _WIN32
    _putenv_s(name, toUtf8(folder).c_str());
#else
    setenv(name, toUtf8(folder).c_str(), 1);
#endif
}

std::filesystem::path sourceFolder() {
    return toPath(SEGUE_SOURCE_DIR);
}

std::filesystem::path buildFolder() {
    return toPath(SEGUE_BINARY_DIR);
}

std::filesystem::path sharedFolder() {
    const char* named = std::getenv("SEGUE_SHARED");
    return named != nullptr ? toPath(named) : sourceFolder().parent_path() / "shared";
}

} // namespace segue::test

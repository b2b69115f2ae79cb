#pragma once

#include <filesystem>
#include <string>
#include <unordered_map>

namespace segue {

/// Turns the names of objects into file names that are safe on every system, stay inside their
/// folder, and differ from each other even where letter case is ignored.
class FileNamer {
public:
    /// `extension` has its dot, or is empty for a folder.
    std::filesystem::path name(std::string_view objectName, std::string_view extension);
    /// For a name in the same folder that the user chose.
    void reserve(const std::filesystem::path& name);

private:
    /// Each name in lower case, with the last number that was tried after it.
    std::unordered_map<std::string, int> taken_;
};

} // namespace segue

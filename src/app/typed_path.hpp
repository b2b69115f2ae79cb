#pragma once

#include <filesystem>
#include <string_view>

namespace segue {

/// A path that was typed or pasted where no shell reads it: without the spaces and the quotes
/// around it, which Explorer's "Copy as path" adds, and with "~" for the home folder.
std::filesystem::path typedPath(std::string_view text);

} // namespace segue

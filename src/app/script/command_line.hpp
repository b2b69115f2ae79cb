#pragma once

#include "app/rendering/render.hpp"

// Commands for users to copy, so that what a finding or the page did can be done again.
namespace segue {

enum class Shell {
    posix,
    /// Command Prompt.
    windows,
#ifdef _WIN32
    native = windows,
#else
    native = posix,
#endif
};

/// Quoted so that each stays one argument, and none of its text is run or expanded.
std::string joinArguments(std::span<const std::string> arguments, Shell shell = Shell::native);

/// The flags that mean `script`: --set, --at, --ramp, --cycle, --pick, --from, -t and so on.
std::vector<std::string> scriptArguments(const Script& script);
/// The source's path, then its --platform, --language and --media.
std::vector<std::string> sourceArguments(const Source& source);

/// One value for an option of app/options.hpp.
struct GivenOption {
    std::string name;
    std::string text;
};

/// "segue render SOURCE TARGET ...".
std::string renderCommandLine(const Source& source, std::span<const Target> targets,
                              const Script& script, std::span<const GivenOption> options = {},
                              const std::filesystem::path& output = {});

} // namespace segue

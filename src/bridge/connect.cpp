#include "bridge/connect.hpp"

#include "app/sources/locate.hpp"
#include "base/files.hpp"

namespace segue {

wwise::Authoring connectToProject(int port, const std::filesystem::path& source) {
    const auto ours = findProjectFile(source);
    if (!ours) {
        throw Error({.kind = DiagnosticKind::wwiseOtherProject,
                     .message = "is not a Wwise project, so Wwise cannot have it open",
                     .file = toUtf8(source),
                     .cure = "name the .wproj, or work without Wwise"});
    }
    const wwise::Authoring authoring({.port = port});
    const auto theirs = authoring.projectFile();
    if (std::error_code error; !std::filesystem::equivalent(*ours, theirs, error)) {
        throw Error({.kind = DiagnosticKind::wwiseOtherProject,
                     .message = "Wwise has another project open, " + toUtf8(theirs),
                     .file = toUtf8(*ours),
                     .cure = "open this one in Wwise; if two Wwise windows run, give each its own "
                             "port",
                     .options = {"wwise=PORT"}});
    }
    return authoring;
}

} // namespace segue

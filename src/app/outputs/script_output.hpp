#pragma once

#include "app/script/script.hpp"
#include "app/source.hpp"
#include "base/files.hpp"

namespace segue {

/// Opens the file at once, so that a bad path does not cost a render or a session.
class ScriptSaver {
public:
    /// With no path it does nothing. Throws Error.
    ScriptSaver(const std::optional<std::filesystem::path>& path, const Source& source);
    void save(const Script& script);

private:
    std::optional<OutputFile> file_;
};

} // namespace segue

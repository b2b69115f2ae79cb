#include "app/outputs/script_output.hpp"

#include "app/outputs/named_output.hpp"

namespace segue {

ScriptSaver::ScriptSaver(const std::optional<std::filesystem::path>& path, const Source& source) {
    if (path) {
        source.refuseAsOutput(*path);
        requireRoomFor(OutputKind::script, *path);
        // It may go into the folder that the render is about to make. A failure shows on opening.
        std::error_code ignored;
        std::filesystem::create_directories(path->parent_path(), ignored);
        file_.emplace(*path);
    }
}

void ScriptSaver::save(const Script& script) {
    if (file_) {
        const std::string text = formatScript(script);
        // A script that could not be read again, for a seed too large for TOML, is not stored.
        parseScript(text, {});
        file_->write(0, std::as_bytes(std::span(text)));
        file_->commit();
    }
}

} // namespace segue

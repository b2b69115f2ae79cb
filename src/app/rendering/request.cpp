#include "app/rendering/request.hpp"

#include "app/outputs/file_namer.hpp"
#include "app/outputs/named_output.hpp"
#include "app/outputs/own_files.hpp"
#include "app/preferences.hpp"
#include "app/typed_path.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

namespace segue {

namespace fs = std::filesystem;

Batch batchOf(const Source& source, const RenderRequest& request) {
    std::vector<std::string> targets = request.targets;
    for (const Target& target : request.all ? allTargets(source.score()) : std::vector<Target>{}) {
        targets.push_back(spellTarget(source.names(), target));
    }
    targets.resize(std::max<std::size_t>(targets.size(), 1));
    Batch batch;
    for (std::string& target : targets) {
        batch.jobs.emplace_back(request.job).target = std::move(target);
    }
    std::error_code error;
    const bool isFolder =
        fs::is_directory(request.output, error) || !request.output.has_extension();
    const bool isSingle = batch.jobs.size() == 1 && !request.all;
    const bool hasStems = request.job.renderOptions.stems != Stems::none;
    if ((!isSingle || hasStems) && !isFolder &&
        (std::ranges::count(renderTypeWords, extensionOf(request.output).substr(1)) > 0 ||
         !request.job.renderOptions.video.empty())) {
        throw severalToOneFile(request.output);
    }
    (isSingle && (hasStems || !isFolder) ? batch.jobs.front().renderOptions.output : batch.folder) =
        request.output;
    return batch;
}

fs::path outputIn(const fs::path& folder, std::string_view typedName, const Source& source,
                  std::span<const Target> targets, const RenderOptions& options) {
    std::string name(targets.size() == 1 ? trim(typedName) : "");
    if (name.find_first_of("/\\") != std::string::npos || name == "." || name == "..") {
        throw Error({.kind = DiagnosticKind::usage,
                     .message = fmt::format("\"{}\" is not a file's name", name),
                     .cure = "give the folder apart from the name"});
    }
    // The slash at the end makes it a folder, whatever its name.
    if (options.stems != Stems::none && targets.size() == 1) {
        std::vector<Diagnostic> ignored;
        return (name.empty() ? FileNamer(source, folder)
                                   .name(nameForOutput(source, targets.front()), "", ignored)
                             : folder / toPath(name)) /
               "";
    }
    if (!name.empty() && extensionOf(toPath(name)) != options.extension) {
        name += options.extension;
    }
    return folder / toPath(name);
}

std::optional<fs::path> foreignFileIn(const Batch& batch) {
    for (const Job& job : batch.jobs) {
        const fs::path& output = job.renderOptions.output;
        if (std::error_code error; fs::is_regular_file(output, error) && !isOwnFile(output)) {
            return output;
        }
    }
    return std::nullopt;
}

std::vector<Diagnostic> diagnosticsOf(std::span<const JobResult> results) {
    Diagnostics all;
    for (const JobResult& result : results) {
        for (const Diagnostic& diagnostic : result.rendered.diagnostics) {
            all.add(diagnostic);
        }
        if (result.failure) {
            all.add(*result.failure);
        }
    }
    return all.all();
}

ExitStatus statusOf(std::span<const JobResult> results) {
    const bool failed = std::ranges::any_of(
        results, [](const JobResult& result) { return result.failure.has_value(); });
    return failed ? ExitStatus::failed : statusOf(diagnosticsOf(results));
}

std::string chooseEditor(const std::string& asked) {
    if (asked == "default") {
        return "";
    }
    const fs::path editor = typedPath(asked.empty() ? loadPreferences().editor : asked);
    // It must still be found from another folder.
    return toUtf8(editor.has_parent_path() ? fs::absolute(editor) : editor);
}

std::vector<Diagnostic> openResults(const Batch& batch, std::span<const JobResult> results) {
    constexpr std::size_t mostWindows = 12;
    std::vector<fs::path> files;
    for (const JobResult& result : results) {
        for (const RenderedFile& file : result.rendered.files) {
            files.push_back(fs::absolute(file.spec.path));
        }
    }
    if (files.empty()) {
        return {};
    }
    try {
        if (files.size() > mostWindows) {
            openInDefaultApplication(toUtf8(
                results.size() == 1 ? files[0].parent_path() : fs::absolute(batch.folder / ".")));
        } else {
            for (const fs::path& file : files) {
                openInApplication(batch.editor, file);
            }
        }
        updatePreferences([&](Preferences& preferences) { preferences.editor = batch.editor; });
    } catch (const Error& error) {
        return {error.diagnostic};
    }
    return {};
}

} // namespace segue

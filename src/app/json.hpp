#pragma once

#include "app/rendering/batch.hpp"

// What `--json` prints; docs/commands.md lists the keys. All is valid UTF-8, whatever the names.
namespace segue {

/// {"version", "source", "kind", "objects", "groups", "parameters", "triggers", "diagnostics"}.
/// An object has "name", "path", "id", "type", "guid", "parent", and "target": its spellTarget.
std::string listJson(const Source& source);
/// {"version", "target", "rate", "begin", "end", "markers", "segments", "voices", ...}, in frames.
std::string planJson(const Source& source, const Plan& plan);
/// {"version", "renders": [{"target", "files", "diagnostics"}], "diagnostics"}.
std::string renderJson(const Source& source, std::span<const JobResult> results);
/// An array of {"severity", "kind", "message", "file", "line", "object", "cure", "text"}.
std::string diagnosticsJson(std::span<const Diagnostic> diagnostics);

} // namespace segue

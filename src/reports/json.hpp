#pragma once

#include "findings/finding.hpp"

#include <nlohmann/json.hpp>

// The shapes that the command line, the C API and the page share.

namespace segue {

using Json = nlohmann::ordered_json;

/// Indented, and valid UTF-8 whatever the names.
std::string prettyText(const Json& json);
/// On one line, and safe inside a script element too.
std::string toText(const Json& json);

Json diagnosticJson(const Diagnostic& diagnostic);
Json diagnosticListJson(std::span<const Diagnostic> diagnostics);
/// Without its seams, of which each caller tells what it needs.
Json findingJson(const Finding& finding);

} // namespace segue

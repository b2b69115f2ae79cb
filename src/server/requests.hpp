#pragma once

#include "reports/page/page_json.hpp"
#include "server/page_server.hpp"

#include <set>

// What the page sends, and the same on its way back.
// Each ...From function throws Error for a bad value, and nlohmann's exceptions for a bad shape.
namespace segue::server {

Diagnostic diagnosticFrom(const Json& json);

/// "e123" for an event and "n123" for a node, whose ids may coincide.
std::string keyOf(const Target& target);
Target targetFrom(const Score& score, const Json& key);
std::vector<Target> targetsFrom(const Score& score, const Json& keys);

/// With times as text, the way that they are typed.
Json scriptJson(const Script& script);
Script scriptFrom(const Json& json);
/// Nothing for an empty text.
std::optional<Milliseconds> timeFrom(const Json& text);

/// With absolute paths, for a server in another folder.
Json openingJson(const Opening& opening);
Opening openingFrom(const Json& json);

} // namespace segue::server

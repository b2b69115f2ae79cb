#pragma once

#include "server/page_server.hpp"
#include "server/passage.hpp"

#include <nlohmann/json_fwd.hpp>

#include <set>

// What the server and the page say to each other. web/src/model/ has the same shapes as types.
// Each ...From function throws Error for a bad value, and nlohmann's exceptions for a bad shape.
namespace segue::server {

using Json = nlohmann::json;

/// Valid UTF-8 whatever the names, and safe inside a script element.
std::string toText(const Json& json);

Json diagnosticJson(const Diagnostic& diagnostic);
Json diagnosticListJson(std::span<const Diagnostic> diagnostics);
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

/// All that the tree and the script's form offer.
Json catalogJson(const Source& source);
/// The names of the groups, parameters and triggers that change how `target` plays. First come
/// the groups that choose what it plays.
Json driversJson(const Score& score, const Target& target);

Json passageJson(const Score& score, MediaCatalog& media, const Passage& passage);

/// The findings, the coverage, and a list of matrices without their seams. `only` has the ids of
/// the findings to list.
Json checkJson(const Score& score, const CheckReport& report,
               const std::optional<std::set<std::string>>& only = {});
/// The seams of each matrix, by its id: of that one alone if `only` is given.
Json matrixSeamsJson(const Score& score, const CheckReport& report,
                     std::optional<std::string_view> only = {});

} // namespace segue::server

#pragma once

#include "app/listening/passage.hpp"
#include "reports/json.hpp"

// What the page and the HTML report show. A test checks these against the types in web/src/model/.

namespace segue {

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

} // namespace segue

#pragma once

#include "app/listening/evidence.hpp"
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
/// For otherJoins().
Json joinsJson(const Score& score, std::span<const Seam> seams);

/// The findings, the coverage, and a list of matrices without their seams. `only` has the ids of
/// the findings to list.
Json checkJson(const Source& source, const CheckReport& report,
               const std::optional<std::set<std::string>>& only = {});
/// The seam that a click on a cell of a matrix plays, for each cell: its worst. Worst first, as
/// positions in CheckReport::seams.
std::vector<std::size_t> worstSeamsOfCells(const CheckReport& report);
/// Of the faults that no accepted finding has. Null if there is none.
const Fault* worstOpenFault(const CheckReport& report, const JudgedSeam& judged);
/// The seams of each matrix, by its id: of that one alone if `only` is given.
Json matrixSeamsJson(const Score& score, const CheckReport& report,
                     std::optional<std::string_view> only = {});

/// Times are in milliseconds.
Json stemsJson(const SegmentStems& segment);
Json curvesJson(const LoudnessCurves& curves);

} // namespace segue

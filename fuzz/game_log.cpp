// The input is a game's log. It must give the same rows however its lines end.

#include "app/script/game_log.hpp"

#include "base/diagnostics.hpp"
#include "common/edge_numbers.hpp"
#include "common/require.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace segue::fuzz {
namespace {

std::vector<LogRow> rowsOf(std::string_view text, std::optional<double> framesPerSecond) {
    try {
        std::vector<LogRow> rows = parseGameLog(text, "fuzz.csv", framesPerSecond);
        require(!rows.empty(), "a log that is read has a row");
        return rows;
    } catch (const Error& error) {
        require(error.diagnostic.file == "fuzz.csv", "a refusal names the file");
        require(error.diagnostic.message.size() < 400 ||
                    error.diagnostic.kind == DiagnosticKind::badValue,
                "a refusal quotes little of the file");
        return {};
    }
}

void checkLog(std::string_view text) {
    const std::array<std::optional<double>, 4> rates{{std::nullopt, 1, 29.97, 60}};
    const std::optional<double> rate = rates.at(text.size() % rates.size());
    const std::vector<LogRow> rows = rowsOf(text, rate);
    const auto lines = 1 + std::ranges::count(text, '\n') + std::ranges::count(text, '\r');
    for (const LogRow& row : rows) {
        require(std::isfinite(row.at.count), "a time is a number");
        require(row.line >= 1 && row.line <= lines, "a row lies within its file");
        require(!row.change.name.empty(), "a row has a name");
    }
    require(std::ranges::is_sorted(rows, {}, &LogRow::at), "rows are in order of time");
    if (text.find_first_of("\r\xEF") != std::string_view::npos) {
        return;
    }
    std::string fromWindows = "\xEF\xBB\xBF";
    for (const char c : text) {
        fromWindows += c == '\n' ? std::string("\r\n") : std::string(1, c);
    }
    require(std::ranges::equal(rows, rowsOf(fromWindows, rate),
                               [](const LogRow& a, const LogRow& b) {
                                   return a.line == b.line && a.at == b.at && a.change == b.change;
                               }),
            "a byte order mark and CRLF change nothing");
}

} // namespace
} // namespace segue::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    segue::fuzz::checkLog({reinterpret_cast<const char*>(data), size});
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed) {
    return segue::fuzz::mutateText(data, size, room, seed);
}

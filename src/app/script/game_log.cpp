#include "app/script/game_log.hpp"

#include "app/script/timecode.hpp"
#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace segue {
namespace {

struct Record {
    int line = 0;
    std::vector<std::string> cells;

    std::string_view cell(std::size_t column) const {
        return column < cells.size() ? std::string_view(cells[column]) : "";
    }
};

/// A spreadsheet's "#N/A" or "#REF!" is a row that cannot be read.
bool isComment(const Record& record) {
    const std::string& first = record.cells.front();
    return first.starts_with('#') && first != "#N/A" && !first.ends_with('!') &&
           !first.ends_with('?') && !first.starts_with("####");
}

/// As RFC 4180 has them, without blank lines and comments. A space as the separator is any run of
/// them.
std::vector<Record> recordsOf(std::string_view text, char separator) {
    std::vector<Record> records{{1, {""}}};
    bool isQuoted = false;
    int line = 1;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        std::vector<std::string>& cells = records.back().cells;
        const bool endsLine = c == '\n' || (c == '\r' && !text.substr(at).starts_with("\r\n"));
        line += endsLine ? 1 : 0;
        if (c == '"' && isQuoted && text.substr(at).starts_with("\"\"")) {
            cells.back() += text[++at];
        } else if (c == '"' && (isQuoted || trim(cells.back()).empty())) {
            isQuoted = !isQuoted;
        } else if (!isQuoted && endsLine) {
            records.push_back({line, {""}});
        } else if (isQuoted || c != separator) {
            cells.back() += c;
        } else if (separator != ' ' || !cells.back().empty()) {
            cells.emplace_back();
        }
    }
    for (Record& record : records) {
        std::ranges::for_each(record.cells,
                              [](std::string& cell) { cell = std::string(trim(cell)); });
        while (!record.cells.empty() && record.cells.back().empty()) {
            record.cells.pop_back();
        }
    }
    std::erase_if(records, [](const Record& record) {
        return record.cells.empty() || isComment(record) || record.cells[0].starts_with("sep=");
    });
    return records;
}

struct Columns {
    std::size_t time = 0;
    std::size_t name = 1;
    std::size_t value = 2;
    /// Of a time that is a bare number.
    enum class Unit { seconds, milliseconds, frames } unit = Unit::seconds;
    /// With a header, there may be others.
    std::size_t count = 3;
};

/// Nothing if it is a row like the others.
std::optional<Columns> columnsNamedIn(const Record& header) {
    const auto find = [&](std::initializer_list<std::string_view> words, std::size_t other) {
        for (const std::string_view word : words) {
            for (std::size_t column = 0; column < header.cells.size(); ++column) {
                if (column != other &&
                    toLower(header.cells[column]).find(word) != std::string::npos) {
                    return column;
                }
            }
        }
        return header.cells.size();
    };
    if (std::ranges::any_of(header.cells, [](const std::string& cell) {
            return cell.empty() ? false : std::isdigit(static_cast<unsigned char>(cell[0])) != 0;
        })) {
        return std::nullopt;
    }
    const std::size_t none = header.cells.size();
    Columns columns{.time = find({"time", "second", "frame"}, none),
                    .count = std::max<std::size_t>(none, 3)};
    columns.value = find({"value"}, columns.time);
    columns.name = find({"name", "event", "parameter", "group"}, columns.value);
    if (columns.time == none || columns.name == none || columns.name == columns.time ||
        (columns.value == none && none > 2)) {
        columns = {};
    }
    const std::string label = toLower(header.cell(columns.time));
    if (label.find("milli") != std::string::npos || label.ends_with("ms") ||
        label.find("ms)") != std::string::npos || label.find("ms]") != std::string::npos ||
        label.find("msec") != std::string::npos) {
        columns.unit = Columns::Unit::milliseconds;
    } else if (label.find("frame") != std::string::npos) {
        columns.unit = Columns::Unit::frames;
    }
    return columns;
}

/// A table whose header, if it had one, has been read and taken off.
struct LogTable {
    std::vector<Record> records;
    Columns columns;

    LogTable(std::string_view text, char separator) : records(recordsOf(text, separator)) {
        // A title may stand above the header.
        const auto namesColumns = [](const Record& record) {
            return record.cells.size() > 1 &&
                   toLower(fmt::format("{}", fmt::join(record.cells, ","))).find("time") !=
                       std::string::npos &&
                   columnsNamedIn(record);
        };
        const auto firstRow = std::ranges::find_if(records, [](const Record& record) {
            return parseTimecode(record.cell(0)).has_value();
        });
        auto header = std::find_if(records.begin(), firstRow, namesColumns);
        header = header != firstRow ? header : records.begin();
        if (const auto named = header != records.end() ? columnsNamedIn(*header) : std::nullopt) {
            columns = *named;
            records.erase(records.begin(), header + 1);
        }
    }

    bool isReadable(const Record& record) const {
        const std::string_view name = record.cell(columns.name);
        // A decimal comma among commas makes a cell too many, or a name of the fraction. A short id
        // has more digits, and a quote that is never closed takes in the lines after it.
        const std::string_view start = name.substr(0, name.find_first_of(",;|\t"));
        const bool isFraction = start.size() < 7 && parseNumber(start);
        const bool runsOn =
            (std::string(name) + std::string(record.cell(columns.value))).find_first_of("\r\n") !=
            std::string::npos;
        return parseTimecode(record.cell(columns.time)) && !name.empty() && !isFraction &&
               !runsOn && record.cells.size() <= columns.count;
    }
    std::ptrdiff_t readable() const {
        return std::ranges::count_if(records,
                                     [&](const Record& record) { return isReadable(record); });
    }
};

Milliseconds timeIn(const Record& record, const Columns& columns,
                    std::optional<double> framesPerSecond) {
    std::string text(record.cell(columns.time));
    std::ranges::replace(text, ',', '.');
    const std::optional<double> number = parseNumber(text);
    if (number && columns.unit != Columns::Unit::seconds) {
        return columns.unit == Columns::Unit::frames
                   ? Timecode{.frames = number}.time(framesPerSecond)
                   : Milliseconds{*number};
    }
    return parseTimecode(text).value_or(Timecode{}).time(framesPerSecond);
}

Change changeIn(const Record& record, const Columns& columns) {
    std::string value(record.cell(columns.value));
    std::string number = value;
    std::ranges::replace(number, ',', '.');
    const std::string_view name = record.cell(columns.name);
    return value.empty() ? parseChange(name)
                         : Change{std::string(name), parseNumber(number) ? number : value};
}

} // namespace

std::vector<LogRow> parseGameLog(std::string_view text, const std::filesystem::path& file,
                                 std::optional<double> framesPerSecond) {
    requireUtf8Text(text, file);
    text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    // The comma comes after those with which it would be a decimal mark.
    const LogTable table =
        std::ranges::max({LogTable(text, '\t'), LogTable(text, ';'), LogTable(text, '|'),
                          LogTable(text, ','), LogTable(text, ' ')},
                         {}, &LogTable::readable);
    const auto refusal = [&](int line, std::string message) {
        return Error({.kind = DiagnosticKind::syntax,
                      .message = std::move(message),
                      .file = toUtf8(file),
                      .line = line,
                      .cure = "write rows such as 12.5,Gameplay,Combat, or name the columns time, "
                              "name and value in the first"});
    };
    if (table.records.empty()) {
        throw refusal(0, "has no rows");
    }
    std::vector<LogRow> rows;
    constexpr Milliseconds day{86'400'000};
    Milliseconds pastMidnight;
    for (const Record& record : table.records) {
        if (!table.isReadable(record)) {
            throw refusal(record.line,
                          fmt::format("cannot read a time, a name and at most one value in \"{}\"",
                                      fmt::join(record.cells, " | ")));
        }
        const Milliseconds at = timeIn(record, table.columns, framesPerSecond);
        if (!rows.empty() && record.cell(table.columns.time).find(':') != std::string::npos &&
            rows.back().at - pastMidnight - at > day * 0.75) {
            pastMidnight = pastMidnight + day;
        }
        rows.push_back({record.line, at + pastMidnight, changeIn(record, table.columns)});
    }
    std::ranges::stable_sort(rows, {}, &LogRow::at);
    return rows;
}

} // namespace segue

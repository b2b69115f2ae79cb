#include "app/script/game_log.hpp"

#include "app/script/timecode.hpp"
#include "base/diagnostics.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace segue {
namespace {

constexpr std::size_t mostRowBytes = 65'536;
/// The separator and the header are chosen by this many rows from the top.
constexpr std::size_t rowsSampled = 1000;

struct Record {
    int line = 0;
    std::vector<std::string> cells;
    /// Nothing after it is read.
    bool isTooLong = false;

    std::string_view cell(std::size_t column) const {
        return column < cells.size() ? std::string_view(cells[column]) : "";
    }
};

/// A spreadsheet's "#N/A" or "#REF!" is a row that cannot be read.
bool isComment(const Record& record) {
    const std::string& first = record.cells.front();
    const bool isError =
        first == "#N/A" || first.starts_with("####") ||
        ((first.ends_with('!') || first.ends_with('?')) && first.find(' ') == std::string::npos);
    return first.starts_with('#') && !isError;
}

/// Gives records as RFC 4180 has them, without blank lines and comments. A space as the separator
/// is any run of them.
class RecordReader {
public:
    RecordReader(std::string_view text, char separator) : text_(text), separator_(separator) {}

    std::optional<Record> next() {
        while (!text_.empty()) {
            Record record = readLine();
            std::ranges::for_each(record.cells,
                                  [](std::string& cell) { cell = std::string(trim(cell)); });
            while (!record.cells.empty() && record.cells.back().empty()) {
                record.cells.pop_back();
            }
            if (record.isTooLong || (!record.cells.empty() && !isComment(record) &&
                                     !record.cells[0].starts_with("sep="))) {
                return record;
            }
        }
        return std::nullopt;
    }

private:
    /// Any kind of line break comes as one line feed.
    char take() {
        const char c = text_.front();
        text_.remove_prefix(text_.starts_with("\r\n") ? 2 : 1);
        line_ += c == '\r' || c == '\n' ? 1 : 0;
        return c == '\r' ? '\n' : c;
    }

    Record readLine() {
        Record record{line_, {""}};
        std::vector<std::string>& cells = record.cells;
        bool isQuoted = false;
        bool isBlank = true;
        for (std::size_t length = 0; !text_.empty(); ++length) {
            const char c = take();
            if (c == '\n' && !isQuoted) {
                break;
            }
            if (length == mostRowBytes) {
                record.isTooLong = true;
                text_ = {};
            } else if (c == '"' && (isQuoted ? !text_.starts_with('"') : isBlank)) {
                isQuoted = !isQuoted;
            } else if (isQuoted || c != separator_) {
                cells.back() += isQuoted && c == '"' ? take() : c;
                isBlank = isBlank && trim({&c, 1}).empty();
            } else if (separator_ != ' ' || !cells.back().empty()) {
                cells.emplace_back();
                isBlank = true;
            }
        }
        return record;
    }

    std::string_view text_;
    char separator_;
    int line_ = 1;
};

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

/// The top of a table, with its header, if it had one, read and taken off.
struct LogTable {
    RecordReader rest;
    std::vector<Record> records;
    Columns columns;

    LogTable(std::string_view text, char separator) : rest(text, separator) {
        for (std::optional<Record> record;
             records.size() < rowsSampled && (record = rest.next());) {
            records.push_back(std::move(*record));
        }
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
        if (const auto named = header != records.end() && !header->isTooLong
                                   ? columnsNamedIn(*header)
                                   : std::nullopt) {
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

LogTable likeliestTable(std::string_view text) {
    // The comma comes after those with which it would be a decimal mark.
    LogTable best(text, '\t');
    for (const char separator : {';', '|', ',', ' '}) {
        if (LogTable other(text, separator); other.readable() > best.readable()) {
            best = std::move(other);
        }
    }
    return best;
}

Error unreadableLog(std::string message) {
    return Error({.kind = DiagnosticKind::syntax,
                  .message = std::move(message),
                  .cure = "write rows such as 12.5,Gameplay,Combat, or name the columns time, "
                          "name and value in the first"});
}

/// Its start, since a quote that is never closed takes in the rest of the file.
std::string excerptOf(const Record& record) {
    const std::string text = fmt::format("{}", fmt::join(record.cells, " | "));
    std::size_t end = std::min({text.find('\n'), text.size(), std::size_t{120}});
    while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0U) == 0x80) {
        --end;
    }
    return text.substr(0, end) + (end < text.size() ? "..." : "");
}

class RowList {
public:
    RowList(const LogTable& table, std::optional<double> framesPerSecond)
        : table_(table), framesPerSecond_(framesPerSecond) {}

    void add(const Record& record) {
        refuseBadRow(record);
        constexpr Milliseconds day{86'400'000};
        const Milliseconds at = timeIn(record, table_.columns, framesPerSecond_);
        if (!std::isfinite(at.count)) {
            throw unreadableLog(fmt::format("the time is too large in \"{}\"", excerptOf(record)));
        }
        if (!rows_.empty() && record.cell(table_.columns.time).find(':') != std::string::npos &&
            rows_.back().at - pastMidnight_ - at > day * 0.75) {
            pastMidnight_ = pastMidnight_ + day;
        }
        rows_.push_back({record.line, at + pastMidnight_, changeIn(record, table_.columns)});
    }

    std::vector<LogRow> takeByTime() {
        if (rows_.empty()) {
            throw unreadableLog("has no rows");
        }
        std::ranges::stable_sort(rows_, {}, &LogRow::at);
        return std::move(rows_);
    }

private:
    void refuseBadRow(const Record& record) const {
        if (record.isTooLong) {
            throw Error({.kind = DiagnosticKind::limit,
                         .message = fmt::format("the row is longer than the limit of {} KiB",
                                                mostRowBytes >> 10),
                         .cure = "look for a quote that is never closed"});
        }
        if (rows_.size() == limits::voicesPerRender) {
            throw Error({.kind = DiagnosticKind::limit,
                         .message = fmt::format("has more than the limit of {} rows", rows_.size()),
                         .cure = "keep only the part that you want to hear"});
        }
        if (!table_.isReadable(record)) {
            throw unreadableLog(fmt::format(
                "cannot read a time, a name and at most one value in \"{}\"", excerptOf(record)));
        }
    }

    const LogTable& table_;
    std::optional<double> framesPerSecond_;
    std::vector<LogRow> rows_;
    Milliseconds pastMidnight_;
};

} // namespace

std::vector<LogRow> parseGameLog(std::string_view text, const std::filesystem::path& file,
                                 std::optional<double> framesPerSecond) {
    requireUtf8Text(text, file);
    text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    LogTable table = likeliestTable(text);
    RowList rows(table, framesPerSecond);
    int line = 0;
    const auto add = [&](const Record& record) {
        line = record.line;
        rows.add(record);
    };
    try {
        std::ranges::for_each(table.records, add);
        while (const std::optional<Record> record = table.rest.next()) {
            add(*record);
        }
        return rows.takeByTime();
    } catch (Error& error) {
        error.diagnostic.file = toUtf8(file);
        error.diagnostic.line = line;
        throw Error(error.diagnostic);
    }
}

} // namespace segue

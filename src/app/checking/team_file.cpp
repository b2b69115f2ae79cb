#include "app/checking/team_file.hpp"

#include "base/files.hpp"
#include "base/text.hpp"
#include "check/causes/ranking.hpp"
#include "readers/toml/toml_value.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace segue {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view usualBaselineName = "segue-baseline.json";

fs::path folderOf(const fs::path& source) {
    std::error_code error;
    return fs::is_directory(source, error) ? source : source.parent_path();
}

std::span<const TomlValue> listAt(const TomlValue& top, std::string_view key) {
    const TomlValue* list = top.find(key);
    return list != nullptr ? list->items() : std::span<const TomlValue>{};
}

bool isCalled(const Identity& identity, std::string_view typed) {
    const std::string wanted = foldName(trim(typed));
    return foldName(identity.name) == wanted || foldName(identity.guid) == wanted ||
           foldName(identity.key) == wanted ||
           (wanted.find('\\') != std::string::npos && foldName(identity.path).ends_with(wanted));
}

Diagnostic unknownTo(const Source& source, const TomlValue& value) {
    Diagnostic unknown = value.diagnostic(
        Severity::warning,
        fmt::format("{} has no {}", toUtf8(source.place().filename()), quoteToml(value.text())),
        "correct it, or remove it");
    unknown.kind = DiagnosticKind::unknownName;
    return unknown;
}

bool addNeverSet(const Score& score, const TomlValue& value, TeamFile& team) {
    const std::vector<std::string_view> parts = split(value.text(), '=');
    if (parts.size() != 2) {
        throw value.error(fmt::format("cannot be {}", quoteToml(value.text())),
                          R"(write "Group=Value")");
    }
    bool isKnown = false;
    for (const auto& [ref, group] : score.groups) {
        const auto named = std::ranges::find_if(
            group.values, [&](const Identity& each) { return isCalled(each, parts[1]); });
        const bool isNone =
            ref.kind == GroupRef::Kind::stateGroup && equalsIgnoringCase(trim(parts[1]), "None");
        if (isCalled(group.identity, parts[0]) && (isNone || named != group.values.end())) {
            team.neverSet.emplace(ref, isNone ? stateNone : named->id);
            isKnown = true;
        }
    }
    return isKnown;
}

bool addIgnoredObject(const Source& source, const TomlValue& value, TeamFile& team) {
    const std::size_t known = team.ignoredObjects.size();
    for (const auto& [id, node] : source.score().nodes) {
        if (isCalled(node.identity, value.text()) ||
            (source.kind() == SourceKind::audioFile &&
             foldName(value.text()) == foldName(toUtf8(source.place().filename())))) {
            team.ignoredObjects.push_back(
                source.kind() == SourceKind::audioFile ? "" : node.identity.label());
        }
    }
    return team.ignoredObjects.size() > known || source.kind() == SourceKind::audioFile;
}

std::string kindAt(const TomlValue& value) {
    const std::vector<std::string>& kinds = allKindNames();
    std::string kind = toLower(trim(value.text()));
    if (std::ranges::count(kinds, kind) == 0) {
        const std::optional<std::string> nearest = nearestName(kind, kinds);
        throw value.error(fmt::format("{} is no kind of finding", quoteToml(kind)),
                          nearest ? fmt::format("did you mean \"{}\"?", *nearest)
                                  : "copy it from a check's output");
    }
    return kind;
}

double shareAt(const TomlValue& value) {
    const std::string text = value.amountText();
    const std::optional<double> percent =
        trim(text).ends_with('%') ? parseNumber(text.substr(0, text.rfind('%'))) : std::nullopt;
    if (!percent || *percent < 0 || *percent > 100) {
        throw value.error("is not a percentage", R"(write it as "90%")");
    }
    return *percent / 100;
}

bool isOfUnplayableMedia(const Finding& finding) {
    using enum DiagnosticKind;
    return finding.kind == missingMedia || finding.kind == lfsPointer;
}

} // namespace

void TeamFile::markIgnored(CheckReport& report, bool isCovered) const {
    for (Finding& finding : report.findings) {
        const auto isWithin = [&](const std::string& path) {
            return (finding.object + '\\').starts_with(path + '\\') || path.empty();
        };
        finding.ignored = finding.kind != DiagnosticKind::nothingJudged &&
                          (std::ranges::count(ignoredKinds, nameOf(finding.kind)) > 0 ||
                           std::ranges::any_of(ignoredObjects, isWithin) ||
                           (isCovered && isOfUnplayableMedia(finding)));
        finding.accepted = finding.ignored;
    }
}

void TeamFile::apply(CheckReport& report) const {
    const Coverage& coverage = report.coverage;
    const double share =
        static_cast<double>(coverage.judged) /
        static_cast<double>(std::max<std::size_t>(coverage.judged + coverage.notJudged, 1));
    const bool isCovered = leastCoverage && (share >= *leastCoverage || coverage.notJudged == 0);
    markIgnored(report, isCovered);
    if (leastCoverage && !isCovered) {
        report.findings.push_back(
            {{.kind = DiagnosticKind::lowCoverage,
              .message =
                  fmt::format("{:.1f}% of the seams were judged, and the team asks for {:g}%",
                              share * 100, *leastCoverage * 100),
              .file = toUtf8(file),
              .cure = "get the audio that is missing"}});
        report.findings.back().weight = report.findings.front().weight;
        rankFindings(report);
    }
}

TeamFile readTeamFile(const Source& source, Diagnostics& diagnostics) {
    TeamFile team{folderOf(source.place()) / "segue-check.toml"};
    if (std::error_code error; source.place().empty() || !fs::exists(team.file, error)) {
        return team;
    }
    const TomlValue top = TomlValue::read(team.file);
    top.checkVersion();
    top.allowOnly(
        {"version", "baseline", "never_set", "ignore_kinds", "ignore_objects", "least_coverage"});
    for (const TomlValue& value : listAt(top, "never_set")) {
        if (!addNeverSet(source.score(), value, team) && source.kind() != SourceKind::audioFile) {
            diagnostics.add(unknownTo(source, value));
        }
    }
    for (const TomlValue& value : listAt(top, "ignore_objects")) {
        if (!addIgnoredObject(source, value, team)) {
            diagnostics.add(unknownTo(source, value));
        }
    }
    std::ranges::transform(listAt(top, "ignore_kinds"), std::back_inserter(team.ignoredKinds),
                           kindAt);
    if (const TomlValue* least = top.find("least_coverage")) {
        team.leastCoverage = shareAt(*least);
    }
    if (const TomlValue* baseline = top.find("baseline")) {
        team.baseline = baseline->path();
    }
    return team;
}

fs::path usualBaselineOf(const Source& source) {
    Diagnostics ignored;
    const fs::path named = readTeamFile(source, ignored).baseline;
    return named.empty() ? folderOf(source.path()) / usualBaselineName : named;
}

bool nameUsualBaseline(const Source& source) {
    Diagnostics ignored;
    const TeamFile team = readTeamFile(source, ignored);
    if (!team.baseline.empty()) {
        return false;
    }
    std::error_code error;
    std::string text = fs::exists(team.file, error) ? readFile(team.file) : "version = 1\n";
    const std::string lineEnd = text.find("\r\n") != std::string::npos ? "\r\n" : "\n";
    const std::u8string name = realPathOf(usualBaselineOf(source))
                                   .lexically_proximate(realPathOf(team.file).parent_path())
                                   .generic_u8string();
    text += fmt::format("{}baseline = {}{}", text.empty() || text.ends_with('\n') ? "" : lineEnd,
                        quoteToml(std::string(name.begin(), name.end())), lineEnd);
    writeFile(team.file, text);
    return true;
}

} // namespace segue

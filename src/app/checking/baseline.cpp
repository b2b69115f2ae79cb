#include "app/checking/baseline.hpp"

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace segue {
namespace {

using Json = nlohmann::ordered_json;

constexpr int baselineVersion = 2;

Error badBaseline(const std::filesystem::path& path, std::string message, std::string cure) {
    return Error({.kind = DiagnosticKind::badBaseline,
                  .message = std::move(message),
                  .file = toUtf8(path),
                  .cure = std::move(cure)});
}

std::string textOf(const Json& json, int indent = -1) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Severity severityOf(const Json& entry, const std::filesystem::path& path) {
    const std::string typed = entry.value("severity", "error");
    for (const Severity severity : {Severity::note, Severity::warning, Severity::error}) {
        if (equalsIgnoringCase(trim(typed), nameOf(severity))) {
            return severity;
        }
    }
    throw badBaseline(path, fmt::format("\"{}\" is no severity", typed),
                      "write note, warning or error");
}

} // namespace

bool canBeAccepted(const Finding& finding) {
    return finding.kind != DiagnosticKind::nothingJudged &&
           finding.kind != DiagnosticKind::lowCoverage;
}

Baseline::Baseline(std::filesystem::path file)
    : file_(std::move(file)), folder_(realPathOf(file_).parent_path()) {
    const std::filesystem::path& path = file_;
    if (std::error_code error; !std::filesystem::exists(path, error)) {
        return;
    }
    const std::string text = readFile(path);
    requireUtf8Text(text, path);
    std::string place;
    try {
        // Copying and writing JSON recurse, so its depth is bounded as it is read.
        Json json = Json::parse(text, [&](int depth, auto /*event*/, const Json& /*value*/) {
            if (depth > limits::nesting) {
                throw badBaseline(path, "nests too deeply", "restore it from version control");
            }
            return true;
        });
        place = json.is_object() ? "in \"version\", " : "";
        if (const double version = json.value("version", 1.0); version > baselineVersion) {
            throw badBaseline(path, fmt::format("the baseline is of version {}", version),
                              "use a newer Segue");
        }
        place.clear();
        for (const Json& entry : json.at("accepted").get_ref<const Json::array_t&>()) {
            place = fmt::format("in {:.80}, ", textOf(entry));
            const std::string id = toLower(trim(entry.at("id").get_ref<const std::string&>()));
            entries_.emplace(
                id, Entry{entry.value("source", ""), severityOf(entry, path),
                          entry.contains("size") ? std::optional(entry["size"].get<double>())
                                                 : std::nullopt,
                          textOf(entry), false, entry.value("faults", std::set<std::string>{})});
        }
        json["accepted"].clear();
        json_ = textOf(json);
    } catch (const Json::exception& error) {
        // The text starts with the library's own code for the error.
        const std::string_view what = error.what();
        throw badBaseline(
            path, fmt::format("not a baseline: {}{}", place, what.substr(what.find(' ') + 1)),
            "mend it, or delete it and have it written again");
    }
}

void Baseline::update(const std::filesystem::path& file,
                      const std::function<void(Baseline&)>& change) {
    const FileLock lock(file);
    Baseline baseline(file);
    change(baseline);
    std::multimap<std::pair<std::string, std::string>, Json> sorted;
    for (const auto& [id, entry] : baseline.entries_) {
        sorted.emplace(std::pair(id, entry.source), Json::parse(entry.json));
    }
    Json json = Json::parse(baseline.json_);
    json["version"] = baselineVersion;
    Json& accepted = json["accepted"] = Json::array();
    for (auto& [key, entry] : sorted) {
        accepted.push_back(std::move(entry));
    }
    writeFile(file, textOf(json, 2) + '\n');
}

void Baseline::accept(const Finding& finding, const std::filesystem::path& source,
                      std::string_view reason) {
    const std::string key = keyOf(source);
    const std::vector<Entry*> known = entriesFor(finding, key);
    const bool isKnown =
        std::ranges::any_of(known, [&](const Entry* entry) { return entry->covers(finding); }) ||
        coversSymptoms(finding, key);
    if (!canBeAccepted(finding) || (isKnown && reason.empty())) {
        return;
    }
    const auto own =
        std::ranges::find_if(known, [](const Entry* entry) { return !entry->source.empty(); });
    Entry& entry = own != known.end() ? **own : entries_.emplace(finding.id(), Entry{})->second;
    // What the team wrote beside an entry of version 1 goes with it.
    Json json =
        Json::parse(own == known.end() && !known.empty() ? known.front()->json : entry.json);
    // The last three are for whoever reads the file.
    json.update({{"id", finding.id()},
                 {"source", key},
                 {"severity", nameOf(finding.severity)},
                 {"kind", nameOf(finding.kind)},
                 {"object", finding.object},
                 {"message", finding.message}});
    entry = {key, finding.severity};
    if (finding.size) {
        entry.size = std::round(numberOf(*finding.size) * 10) / 10;
        json.update({{"size", *entry.size}, {"unit", unitOf(*finding.size)}});
    }
    for (const Symptom& symptom : finding.symptoms) {
        if (symptom.severity != Severity::note) {
            entry.faults.insert(symptom.id);
            json["faults"] = entry.faults;
        }
    }
    if (!reason.empty()) {
        json["reason"] = reason;
    }
    entry.json = textOf(json);
}

void Baseline::forget(const Finding& finding, const std::filesystem::path& source) {
    const std::string key = keyOf(source);
    std::vector<Entry*> known = entriesFor(finding, key);
    for (const Symptom& symptom : finding.symptoms) {
        // An entry that only lists it is another finding's.
        std::ranges::copy_if(entriesFor(symptom, key), std::back_inserter(known),
                             [](const Entry* entry) { return entry->faults.empty(); });
    }
    std::erase_if(entries_,
                  [&](const auto& entry) { return std::ranges::count(known, &entry.second) > 0; });
}

std::string Baseline::reasonFor(const Finding& finding, const std::filesystem::path& source) {
    for (const Entry* entry : entriesFor(finding, keyOf(source))) {
        if (const Json reason = Json::parse(entry->json).value("reason", Json());
            reason.is_string()) {
            return reason;
        }
    }
    return {};
}

void Baseline::apply(CheckReport& report, const std::filesystem::path& source) {
    const std::string key = keyOf(source);
    for (Finding& finding : report.findings) {
        finding.accepted = coversSymptoms(finding, key) || finding.ignored;
        for (Entry* entry : entriesFor(finding, key)) {
            entry->isMet = true;
            finding.accepted =
                finding.accepted || (canBeAccepted(finding) && entry->covers(finding));
        }
    }
}

std::vector<Diagnostic>
Baseline::staleEntries(std::span<const std::filesystem::path> sources) const {
    std::vector<std::string> keys;
    std::ranges::transform(sources, std::back_inserter(keys),
                           [&](const auto& source) { return keyOf(source); });
    std::vector<Diagnostic> stale;
    for (const auto& [id, entry] : entries_) {
        const auto isOf = [this, &kept = entry](const std::string& key) {
            return belongs(kept, key) || isGone(kept.source);
        };
        if (!entry.isMet && std::ranges::any_of(keys, isOf)) {
            const Json message = Json::parse(entry.json).value("message", Json());
            stale.push_back(
                {.severity = Severity::warning,
                 .kind = DiagnosticKind::staleBaseline,
                 .message = fmt::format(
                     "the entry {} no longer matches any finding{}", id,
                     message.is_string() ? " (" + message.get<std::string>() + ")" : ""),
                 .file = toUtf8(file_),
                 .cure = "delete it, so that the fault counts if it comes back"});
        }
    }
    return stale;
}

bool Baseline::coversSymptoms(const Finding& finding, const std::string& key) {
    bool hasAll = true;
    bool hasAny = false;
    for (const Symptom& symptom : finding.symptoms) {
        std::optional<Severity> accepted;
        for (Entry* entry : entriesFor(symptom, key)) {
            const bool isListed = entry->faults.contains(symptom.id);
            entry->isMet = entry->isMet || symptom.severity != Severity::note || !isListed;
            // An entry's size is that of its own kind of fault, and its own finding is held to it.
            const bool holds =
                isListed ? symptom.severity <= entry->severity && entriesFor(finding, key).empty()
                         : entry->covers(symptom.kind, symptom.severity, symptom.size);
            accepted = holds ? std::max(accepted, std::optional(entry->severity)) : accepted;
        }
        // A cut that comes with an accepted cause is no news, unless it is an error.
        const bool isOwn = symptom.kind == finding.kind;
        const bool isSideEffect =
            !isOwn && symptom.severity == Severity::warning &&
            (symptom.kind == DiagnosticKind::click || symptom.kind == DiagnosticKind::tail);
        hasAll = hasAll && (accepted || symptom.severity == Severity::note || isSideEffect);
        hasAny = hasAny || (accepted >= std::min(finding.severity, Severity::warning) &&
                            (isOwn || symptom.severity != Severity::note));
    }
    return hasAll && hasAny;
}

bool Baseline::Entry::covers(DiagnosticKind kind, Severity now,
                             const std::optional<Amount>& amount) const {
    if (now > severity || !size || !amount) {
        return now <= severity;
    }
    if (const auto* time = std::get_if<Milliseconds>(&*amount)) {
        return time->count <= *size * 1.5 + 5;
    }
    // A click and a tail are measured against the music around them, which a new mix moves.
    const bool isRelative = kind == DiagnosticKind::click || kind == DiagnosticKind::tail;
    return numberOf(*amount) <= *size + (isRelative ? 6 : 3);
}

std::string Baseline::keyOf(const std::filesystem::path& source) const {
    const std::u8string key = realPathOf(source).lexically_proximate(folder_).generic_u8string();
    return Json::parse(textOf(std::string(key.begin(), key.end())));
}

bool Baseline::isGone(const std::string& key) const {
    return !findIgnoringCase(folder_ / toPath(key));
}

/// A source that was moved keeps its entries. One that was copied does not share them.
bool Baseline::belongs(const Entry& entry, const std::string& key) const {
    return entry.source.empty() || entry.source == key ||
           (foldName(toUtf8(toPath(entry.source).filename())) ==
                foldName(toUtf8(toPath(key).filename())) &&
            (foldName(entry.source) == foldName(key) || isGone(entry.source)));
}

std::vector<Baseline::Entry*> Baseline::entriesFor(const Finding& finding, const std::string& key) {
    std::vector<Entry*> found;
    for (auto [at, end] = entries_.equal_range(finding.id()); at != end; ++at) {
        if (belongs(at->second, key)) {
            found.push_back(&at->second);
        }
    }
    return found;
}

std::vector<Baseline::Entry*> Baseline::entriesFor(const Symptom& symptom, const std::string& key) {
    std::vector<Entry*> found;
    for (auto& [id, entry] : entries_) {
        if ((id == symptom.id || entry.faults.contains(symptom.id)) && belongs(entry, key)) {
            found.push_back(&entry);
        }
    }
    return found;
}

} // namespace segue

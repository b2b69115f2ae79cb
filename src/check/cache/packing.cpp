#include "check/cache/packing.hpp"

#include "check/cache/ledger.hpp"
#include "check/seam_judge.hpp"
#include "check/search/transition_plan.hpp"

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>

#include <sstream>

// Each type is taken apart by a structured binding, which fails to compile once it gains a field.
namespace segue {

void serialize(auto& archive, Frames& length) {
    archive(length.count);
}

void serialize(auto& archive, Input& input) {
    // The search makes only actions that these say all about.
    Action& action = input.action;
    archive(input.at.index, action.type, action.target, action.group.kind, action.group.id,
            action.value.value);
}

void serialize(auto& archive, Recipe& recipe) {
    auto& [rate, inputs, steering] = recipe;
    auto& [playlistItems, picks] = steering;
    archive(rate.hertz, inputs, playlistItems, picks);
}

void serialize(auto& archive, Seam& seam) {
    auto& [kind, key, family, owner, rule, from, to, fromTarget, toTarget, place, variant, recipe,
           at, join, voice] = seam;
    archive(kind, key, family, owner, rule, from, to, fromTarget, toTarget, place, variant, recipe,
            at.index, join, voice);
}

void serialize(auto& archive, SearchResult& result) {
    auto& [seams, sampled] = result;
    archive(seams, sampled);
}

void serialize(auto& archive, TransitionCase& pair) {
    auto& [from, to, level, source, sourceItems, playsBefore, sourceIsBridge, destination,
           destinationItem, rule, mostPoints] = pair;
    archive(from, to, level, source, sourceItems, playsBefore, sourceIsBridge, destination,
            destinationItem, rule, mostPoints);
}

void serialize(auto& archive, TransitionPlan& plan) {
    auto& [cases, sampled] = plan;
    archive(cases, sampled);
}

void serialize(auto& archive, Fault& fault) {
    auto& [kind, severity, audibility, offset, amount, message, measurement, blame] = fault;
    archive(kind, severity, audibility, offset.count, amount, message, measurement, blame);
}

void serialize(auto& archive, Diagnostic& diagnostic) {
    auto& [severity, kind, message, file, line, object, cure] = diagnostic;
    archive(severity, kind, message, file, line, object, cure);
}

void serialize(auto& archive, Hearing& hearing) {
    auto& [faults, missingMedia, notRendered] = hearing;
    archive(faults, missingMedia, notRendered);
}

template <typename Result>
void serialize(auto& archive, LedgerEntry<Result>& entry) {
    auto& [media, fingerprint, result] = entry;
    archive(media, fingerprint, result);
}

template <typename Value>
std::string pack(const Value& value) {
    std::ostringstream stream;
    cereal::BinaryOutputArchive archive(stream);
    archive(value);
    return std::move(stream).str();
}

template <typename Value>
Value unpack(std::string_view bytes) {
    std::istringstream stream{std::string(bytes)};
    cereal::BinaryInputArchive archive(stream);
    Value value{};
    archive(value);
    return value;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define SEGUE_PACKS(...)                                                                           \
    template std::string pack(const __VA_ARGS__&);                                                 \
    template __VA_ARGS__ unpack(std::string_view)
// NOLINTEND(bugprone-macro-parentheses)

SEGUE_PACKS(std::pair<std::uint64_t, std::uint64_t>);
SEGUE_PACKS(std::vector<std::pair<std::uint64_t, std::uint64_t>>);
SEGUE_PACKS(std::vector<Fault>);
SEGUE_PACKS(LedgerEntry<SearchResult>);
SEGUE_PACKS(LedgerEntry<TransitionPlan>);
SEGUE_PACKS(LedgerEntry<Hearing>);
SEGUE_PACKS(LedgerEntry<std::optional<Frames>>);
SEGUE_PACKS(LedgerEntry<std::optional<std::string>>);
SEGUE_PACKS(LedgerEntry<std::vector<std::size_t>>);

} // namespace segue

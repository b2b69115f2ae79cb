#pragma once

#include "score/score.hpp"

// Flattens an object into named numbers, so that any two can be compared and the change be told.
// Only what can be heard is there: no name, no order that playback ignores, no unused setting.
namespace segue::diff {

struct Fact {
    std::vector<double> numbers;
    /// If it is one number with a unit, such as "dB", people are shown the number.
    std::string_view unit;
    /// It also reaches whatever plays through the object.
    bool flowsDown = false;
    /// Banks keep 32-bit floats, and fade times in whole milliseconds.
    double tolerance = 0.0015;
};

/// By what Wwise's editor would call each: "volume", "exit cue", "rule 2 fade-out".
using Facts = std::map<std::string, Fact>;

/// Without its media, which are compared by their audio.
Facts factsOf(const Score& score, const Node& node);
Facts factsOf(const Score& score, const Bus& bus);
Facts factsOf(const Score& score, const Event& event);
Facts factsOf(const Score& score, const Group& group);
Facts factsOf(const Score& score, const GameParameter& parameter);

/// In an order that matches between two versions of the node.
std::vector<Clip> clipsOf(const Track& track);

struct FactChanges {
    /// "volume from -3 to -6 dB", "rule 2 fade-out".
    std::vector<std::string> aspects;
    bool flowsDown = false;
};

FactChanges compare(const Facts& before, const Facts& after);

/// Builds Facts.
class FactWriter {
public:
    explicit FactWriter(bool flowsDown, Facts& facts) : flowsDown_(flowsDown), facts_(facts) {}

    /// Appends to the fact of that name.
    template <typename... Values>
    void add(const std::string& name, const Values&... values) {
        Fact& fact = facts_[name];
        fact.flowsDown = flowsDown_;
        (append(fact.numbers, values), ...);
    }
    /// A fact that is 0 when absent.
    void measure(const std::string& name, double value, std::string_view unit) {
        add(name, value);
        facts_[name].unit = unit;
    }

    void allow(const std::string& name, double tolerance) { facts_[name].tolerance = tolerance; }

private:
    template <typename Value>
    static void append(std::vector<double>& numbers, const Value& value) {
        numbers.push_back(static_cast<double>(value));
    }
    /// In seconds, where the tolerance is about a millisecond. Positions are added as `count`.
    static void append(std::vector<double>& numbers, Milliseconds time) {
        numbers.push_back(time.seconds());
    }
    template <typename Value>
    static void append(std::vector<double>& numbers, const Randomized<Value>& drawn) {
        for (const Value& part : {drawn.value, drawn.minOffset, drawn.maxOffset}) {
            append(numbers, part);
        }
    }
    static void append(std::vector<double>& numbers, const std::vector<ShortId>& ids) {
        numbers.insert(numbers.end(), ids.begin(), ids.end());
    }
    static void append(std::vector<double>& numbers, const MusicFade& fade);
    static void append(std::vector<double>& numbers, const FadeShape& fade);
    static void append(std::vector<double>& numbers, const Curve& curve);

    bool flowsDown_;
    Facts& facts_;
};

/// The part of factsOf that is particular to the kind of node.
void addBodyFacts(const Score& score, const Node& node, Facts& facts);
void addSettingFacts(const Score& score, const std::string& prefix, const Settings& settings,
                     FactWriter& out);

std::vector<ShortId> ascending(std::vector<ShortId> ids);

} // namespace segue::diff

#pragma once

#include "app/checking/checking.hpp"
#include "app/comparing.hpp"
#include "app/rendering/batch.hpp"

// Options by name and as text, which is how the command line, job files, the page and the C API all
// get them. A flag is a name with two dashes in front.

namespace segue {

struct Options {
    SourceOptions source;
    /// Its starting values and its rate are a check's too.
    Job job;
    CheckRequest check;
    FileDiffOptions diff;

    CheckRequest checkRequest() const;
};

/// What was given for one option, as each kind of value. All throw an Error of the kind `usage`.
struct OptionValue {
    /// The option as the user knows it, for messages.
    std::string label;
    std::string_view text;

    std::uint64_t wholeNumber(std::uint64_t least, std::uint64_t most) const;
    double number(double least, double most) const;
    Milliseconds time() const;
    /// Its place among `words`.
    std::size_t choice(OptionWords words) const;
    /// NAME=VALUE.
    Change setting() const;
    Error refusal(std::string cure) const;
};

struct OptionSetter {
    std::string_view name;
    /// A failure leaves the options as they were.
    void (*set)(Options& options, const OptionValue& value);
};

/// In an order in which a later one adds to what an earlier one has set.
std::span<const OptionSetter> optionSetters();
/// Throws an Error of the kind `usage` for an unknown name too.
void setOption(Options& options, std::string_view name, const OptionValue& value);

} // namespace segue

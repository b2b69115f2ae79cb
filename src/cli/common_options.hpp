#pragma once

#include "app/options.hpp"
#include "app/outputs/script_output.hpp"
#include "cli/command.hpp"

// Options that several commands share.
namespace segue::cli {

/// Joins groups of options into a command's list.
std::vector<Option> concat(std::initializer_list<std::vector<Option>> groups);

/// A required SOURCE.
Operand sourceOperand();
/// An optional TARGET.
Operand targetOperand();

/// --platform, --language, --media and --jobs.
std::vector<Option> sourceOptions();

/// --set, --at, --ramp, --cycle, --every, --pick, --script, --seed, --from and -t.
std::vector<Option> scriptOptions();
/// --only and --set, for a check.
std::vector<Option> scopeOptions();
/// --loops and --fade-out.
std::vector<Option> endingOptions();
std::vector<Option> logOptions();
std::vector<Option> loopOptions();
std::vector<Option> fileKindOptions(OptionWords types = fileTypeWords);

/// --save-script.
Option saveScriptOption();

Option jobsOption();
Option rateOption();
Option resampleOption();

Option jsonOption();

/// Lays the flags that were given over `options`.
Options readOptions(const Arguments& arguments, Options options = {});

} // namespace segue::cli

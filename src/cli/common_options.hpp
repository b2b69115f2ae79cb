#pragma once

#include "cli/command.hpp"
#include "library/script/script.hpp"
#include "library/source.hpp"

// Options that several commands share, each beside the function that reads it.
namespace segue::cli {

/// Joins groups of options into a command's list.
std::vector<Option> concat(std::initializer_list<std::vector<Option>> groups);

/// A required SOURCE.
Operand sourceOperand();
/// An optional TARGET.
Operand targetOperand();

/// --platform, --language, --media and --jobs.
std::vector<Option> sourceOptions();
SourceOptions readSourceOptions(const Arguments& arguments);
/// 0 is one for each core.
int readJobs(const Arguments& arguments);

/// --set, --at, --ramp, --cycle, --every, --pick, --script, --seed, --from and -t.
std::vector<Option> scriptOptions();
/// --loops and --fade-out.
std::vector<Option> endingOptions();
/// Of both groups: the --script file or else `base`, with the flags laid over it.
Script readScriptOptions(const Arguments& arguments, Script base = {});

/// --save-script.
Option saveScriptOption();
void saveScriptIfAsked(const Arguments& arguments, const Source& source, const Script& script);

/// One of scriptOptions(), for a command that takes no script.
Option seedOption();
std::optional<std::uint64_t> readSeed(const Arguments& arguments);

Option rateOption();
SampleRate readRate(const Arguments& arguments);

Option jsonOption();

} // namespace segue::cli

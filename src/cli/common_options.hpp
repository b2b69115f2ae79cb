#pragma once

#include "app/script/script.hpp"
#include "app/source.hpp"
#include "base/files.hpp"
#include "cli/command.hpp"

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

/// Opens the --save-script file at once, so that a bad path does not cost a render or a session.
class ScriptSaver {
public:
    ScriptSaver(const Arguments& arguments, const Source& source);
    /// Does nothing without --save-script.
    void save(const Script& script);

private:
    std::optional<OutputFile> file_;
};

Option rateOption();
SampleRate readRate(const Arguments& arguments);

Option jsonOption();

} // namespace segue::cli

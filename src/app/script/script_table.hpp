#pragma once

#include "app/script/script.hpp"
#include "readers/toml/toml_value.hpp"

// A script as part of a TOML table, which script files and job files share.
namespace segue {

std::vector<std::string> scriptKeys();
/// Lays the table's script keys over `script`, and leaves its other keys to the caller.
void readScriptKeys(const TomlValue& table, Script& script);

} // namespace segue

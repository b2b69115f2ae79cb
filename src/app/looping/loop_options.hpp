#pragma once

#include "app/looping/looping.hpp"

namespace segue {

/// Gives the text of an option such as "begin", or nothing if it is not set. That of a flag is
/// empty.
using LoopOptionSource = std::function<std::optional<std::string>(std::string_view name)>;

/// Fills in the request's hints and points. Messages put `prefix` ahead of an option's name. Throws
/// Error.
void readLoopOptions(const LoopOptionSource& source, std::string_view prefix, LoopRequest& request);

} // namespace segue

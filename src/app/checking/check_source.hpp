#pragma once

#include "app/source.hpp"
#include "base/files.hpp"
#include "check/check.hpp"

namespace segue {

/// `source` must outlive the result.
inline CheckSource checkSourceOf(const Source& source) {
    return {toUtf8(source.path()), source.score(), source.media(),
            source.kind() == SourceKind::audioFile, source.diagnostics()};
}

} // namespace segue

#pragma once

#include "model/syntax.hpp"

namespace tdmacheck::formats {

/// Reads a whole model in UPPAAL's textual format.
model::syntax::document read_xta(model::source text);

model::syntax::query read_query(model::source text);

} // namespace tdmacheck::formats

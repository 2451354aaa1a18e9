#pragma once

#include "model/syntax.hpp"

namespace tdmacheck::formats {

/// Reads a whole model in UPPAAL's textual format.
model::syntax::document read_xta(model::source text);

model::syntax::expression read_expression(model::source text);

} // namespace tdmacheck::formats

#pragma once

#include "model/proof_syntax.hpp"

namespace tdmacheck::formats {

/// Reads a whole model in UPPAAL's textual format.
model::syntax::document read_xta(model::source text);

model::syntax::query read_query(model::source text);

/// The queries of a .q file, one a line, not yet parsed, so that one bad query does not stop the others.
std::vector<model::source> split_queries(const model::source& file);

/// With spaces in their place, so that positions stay.
std::string without_comments(const model::source& file);

std::vector<model::syntax::declaration> read_declarations(model::source text);

/// A proof file, whose formulas are UPPAAL's expressions.
std::vector<model::syntax::proof_statement> read_proof(model::source text);

} // namespace tdmacheck::formats

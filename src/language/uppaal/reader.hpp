#pragma once

#include "language/proof_syntax.hpp"

namespace tdmacheck::language {

/// Reads a whole model in UPPAAL's textual format.
syntax::document read_xta(source text);

syntax::query read_query(source text);

/// The queries of a .q file, one a line, not yet parsed, so that one bad query does not stop the others.
std::vector<source> split_queries(const source& file);

/// With spaces in their place, so that positions stay.
std::string without_comments(const source& file);

std::vector<syntax::declaration> read_declarations(source text);

/// A proof file, whose formulas are UPPAAL's expressions.
std::vector<syntax::proof_statement> read_proof(source text);

} // namespace tdmacheck::language

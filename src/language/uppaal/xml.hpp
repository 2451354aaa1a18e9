#pragma once

#include "language/syntax.hpp"

namespace tdmacheck::language {

/// A model, and the queries that its file holds, not yet parsed.
struct model_file {
  syntax::document written;
  std::vector<source> queries{};
};

model_file read_xml(const source& file);

} // namespace tdmacheck::language

#pragma once

#include "model/syntax.hpp"

namespace tdmacheck::formats {

/// A model, and the queries that its file holds, not yet parsed.
struct model_file {
  model::syntax::document written;
  std::vector<model::source> queries{};
};

model_file read_xml(const model::source& file);

} // namespace tdmacheck::formats

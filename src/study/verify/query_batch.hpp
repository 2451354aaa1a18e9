#pragma once

#include "study/verify/docket.hpp"

namespace tdmacheck::study {

/// The goals of several queries, in one instance of the model.
struct query_batch {
  struct query {
    /// Its place in the docket.
    std::size_t property;
    model::goal goal;
  };

  model::instance system;
  std::vector<query> queries{};
};

/// The docket's queries of these kinds, if there are two or more. One that is refused or meets a limit is
/// left out, for its own search to report that.
std::optional<query_batch> batch_of(const docket& work,
                                    std::initializer_list<language::syntax::query::form> kinds);

} // namespace tdmacheck::study

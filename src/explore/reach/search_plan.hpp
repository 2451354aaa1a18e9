#pragma once

#include "explore/leap/tickers.hpp"
#include "explore/outcome.hpp"
#include "explore/reach/question.hpp"
#include "explore/reduce/forgetting.hpp"
#include "explore/symmetry/families.hpp"
#include "support/budget.hpp"

namespace tdmacheck::explore {

/// What is worked out once for a search, from the network and the question. The arguments must outlive it.
struct search_plan {
  search_plan(const model::network& net, const question& what, const search_options& how,
              const budget& within);

  const question& asked;
  const search_options& options;
  const budget& limits;
  std::vector<model::formula> observed;
  edge_index index;
  abstraction abstract;
  state_codec codec;
  forgetting dead;
  /// Empty if the search does not leap.
  std::vector<ticker> tickers;
  /// It has no families if the search tells like processes apart.
  symmetry::group symmetries;
};

} // namespace tdmacheck::explore

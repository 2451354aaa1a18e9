#pragma once

#include "explore/reach/search.hpp"

namespace tdmacheck::explore {

/// Looks for a shortest run of a network with stopwatches that ends in what `inspect` looks for, or in a
/// fault, and puts it into `result`. Throws limit_reached if the paths that it tries have no such run.
void find_real_run(const edge_index& index, const abstraction& abstract, const inspector& inspect,
                   const zone::space& zones, const budget& limits, outcome& result);

} // namespace tdmacheck::explore

#pragma once

#include "common/random.hpp"
#include "protocols/tsch/configuration.hpp"

namespace tdmacheck::test {

/// The most of each thing that a drawn network has.
struct tsch_sizes {
  tsch::node_id nodes;
  tsch::slots period;
  tsch::duration drift;
  tsch::duration sync_error;
};

/// A network of just so many nodes, in which any may be the root. They have several sources, and mixed
/// tolerances and periods. Most have a clamp, from just below what keeps every offset bounded to just above
/// what cannot matter. The window is left at 0.
tsch::configuration random_tsch(random& draw, const tsch_sizes& most);

/// Node k follows node k - 1. Times are in nanoseconds, and a slot takes 10 ms.
tsch::configuration tsch_line(tsch::node_id nodes, tsch::timekeeping clock, tsch::duration window);

} // namespace tdmacheck::test

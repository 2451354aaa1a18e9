#pragma once

#include "model/network.hpp"

#include <functional>

namespace tdmacheck::explore {

/// A process, by the cell that holds its location, and one of its locations.
struct place {
  model::cell_id at;
  std::int64_t location;
  friend auto operator<=>(const place&, const place&) = default;
};

using clock_test_visitor = std::function<void(const model::formula& test, std::optional<place> where)>;

/// Visits parts of `f` that hold all its comparisons of clocks, each with the place outside which it cannot
/// matter, if it has one. In `P.l && x > 5` the clock matters only while P is at l, like a guard there.
void for_each_clock_test(const model::formula& f, const model::network& net, const clock_test_visitor& visit);

} // namespace tdmacheck::explore

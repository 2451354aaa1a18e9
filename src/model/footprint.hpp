#pragma once

#include "model/network.hpp"

#include <boost/icl/interval_set.hpp>

#include <set>
#include <unordered_map>

namespace tdmacheck::model {

/// Cells or clocks, kept as runs so that a whole array costs as little as one element.
using id_set = boost::icl::interval_set<std::uint32_t>;

/// The members of `wanted` that lie in `existing`.
id_set ids_within(interval wanted, interval existing);

/// What evaluating something may touch. Each set holds all that any state makes it touch, and maybe more: an
/// index that is not constant stands for its whole range. Constants, functions' variables and clock 0 are no
/// part of the state, and are left out.
struct footprint {
  id_set cells_read;
  id_set cells_written;
  id_set clocks_read;
  id_set clocks_written;

  footprint& operator+=(const footprint& other);
};

/// Works footprints out from the code. Each function is read once, however many edges call it.
class footprints {
public:
  explicit footprints(const network& net);

  /// Of the guard, the channel's index and the update, and of the process's location, which an edge reads
  /// and, unless it is a loop, writes. Invariants belong to locations: see their overload.
  footprint of(participant edge_of_process);
  footprint of(const formula& condition);
  /// Of the invariant and the rates.
  footprint of(const location& place);
  /// Of the guard and the channel's index.
  footprint of_condition(const edge& e);
  /// Leaves out `deadlock`, which reads only what the model's own conditions do.
  footprint beside_deadlock(const formula& condition);

private:
  void add_term(term_id id, footprint& out);
  void add_call(const term& call, footprint& out);
  /// The state's cells among the `count` that begin at the term `address`.
  [[nodiscard]] id_set cells_at(term_id address, std::uint32_t count = 1) const;
  [[nodiscard]] id_set clocks_at(term_id clock) const;

  const network& net_;
  id_set state_cells_;
  std::unordered_map<term_id, footprint> by_function_body_;
};

/// The clocks that taking `e` resets whatever the state. It may miss some.
std::set<std::uint32_t> certain_resets(const edge& e, const program& code);

/// Whether the update of `e` is a plain list of clock resets, which may be empty.
bool only_resets_clocks(const edge& e, const program& code);

} // namespace tdmacheck::model

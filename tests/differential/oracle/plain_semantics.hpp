#pragma once

#include "differential/oracle/plain_interpreter.hpp"

#include <set>

namespace tdmacheck::test::plain {

/// The delays and transitions of a network, on single states, after UPPAAL's language reference.
class semantics {
public:
  struct step {
    state target;
    std::set<std::size_t> movers;
  };

  /// `net` must outlive it.
  semantics(const network& net, int ticks_per_unit);

  [[nodiscard]] const state& initial() const { return initial_; }
  [[nodiscard]] const constructs& seen() const { return run_.seen; }
  std::vector<step> steps(const state& from);
  /// An urgent or committed location, or an urgent channel, forbids any delay.
  bool is_urgent(const state& s);
  bool meets_invariants(const state& s);
  /// Of an expression in a query.
  int value_of(const expression& e, const state& s, bool deadlocked);

private:
  /// An edge of a process, with a value for each of its selects.
  struct move {
    std::size_t process = 0;
    const edge* along = nullptr;
    /// The branch that it takes out of a branchpoint, or else `along` again.
    const edge* last = nullptr;
    scope names{};
    /// Into the array of channels, once the move is enabled.
    int index = 0;
  };
  /// The sender comes first.
  using transition = std::vector<move>;

  void add_moves(std::size_t process, const edge& e, const scope& names, std::size_t selected);
  [[nodiscard]] const location& location_of(const state& s, std::size_t process) const;
  std::vector<move> enabled_moves(const state& s, bool only_urgent);
  [[nodiscard]] std::vector<transition> combine(const std::vector<move>& enabled) const;
  [[nodiscard]] bool respects_commitment(const state& s, const transition& t) const;
  [[nodiscard]] std::pair<std::ptrdiff_t, std::size_t> priority_of(const transition& t) const;
  step take(const state& from, const transition& t);

  const network& net_;
  interpreter run_;
  scope query_names_;
  std::vector<scope> process_names_;
  std::vector<move> moves_;
  state initial_;
};

} // namespace tdmacheck::test::plain

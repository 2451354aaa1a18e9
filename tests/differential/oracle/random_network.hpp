#pragma once

#include "differential/oracle/plain_explorer.hpp"
#include "differential/oracle/random_declarations.hpp"

namespace tdmacheck::test::plain {

enum class family : std::uint8_t {
  timed,   ///< any clock constraint, and priorities
  copying, ///< as timed, with `x = y + c` in place of differences
  closed,  ///< only <=, == and >= on clocks, so that whole units of time decide it
  untimed, ///< no clock and no cycle, which leaves room for more data and deeper code
};

/// A network drawn from a seed, and predicates over it.
class random_network {
public:
  random_network(std::uint64_t seed, family kind);
  random_network(const random_network&) = delete;
  random_network& operator=(const random_network&) = delete;

  [[nodiscard]] const network& tree() const { return net_; }
  /// What an explorer must tell apart to decide the network and its predicates.
  [[nodiscard]] precision needed_precision() const;
  /// Only where time is dense does it mention clocks and `deadlock`.
  expression predicate();
  /// A weighted sum of all but meta variables: it shows nearly any wrong value, wherever that is.
  expression checksum();

private:
  [[nodiscard]] bool is_dense() const { return kind_ == family::timed || kind_ == family::copying; }
  void declare_globals();
  automaton draw_automaton(const std::string& name);
  process draw_process(const std::string& name, std::size_t automaton);
  edge draw_edge(int source);
  std::optional<synchronisation> draw_synchronisation();
  expression draw_guard(bool timed);
  expression guard_that_must_stop();
  expression clock();
  expression clock_bound(int least);
  expression clock_test();
  expression at_location();
  expression atom();
  void add_to_sum(const expression& path, type of, expression& sum);

  random_expressions code_;
  random_declarations declare_{code_};
  family kind_;
  bool diagonal_ = false;
  bool literal_bounds_ = true;
  std::size_t clocks_ = 0;
  network net_;
};

} // namespace tdmacheck::test::plain

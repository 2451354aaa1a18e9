#pragma once

#include "model/machine.hpp"
#include "model/run.hpp"
#include <set>

namespace tdmacheck::replay {

/// The semantics of a network on concrete clock values, written plainly and without zones, so that it can
/// judge the runs that the explorer reports. Clocks count in units of 1/scale. Any method may throw a fault.
class simulator {
public:
  using transition = std::vector<model::participant>;

  struct state {
    std::vector<std::int64_t> memory;
    std::vector<std::int64_t> clocks;
    friend auto operator<=>(const state&, const state&) = default;
  };

  simulator(const model::network& net, std::int64_t scale);

  /// Each of these gives nothing if the step is not allowed.
  std::optional<state> start(std::span<const model::location_id> locations);
  std::optional<state> after_delay(const state& s, std::int64_t delay);
  std::optional<state> after(const state& s, const transition& taken);

  /// The clocks that stand still if time passes, in rising order.
  std::vector<std::uint32_t> stopped_clocks(const state& s);
  /// The transitions whose guards hold and that no higher priority blocks; `after` may still refuse one.
  std::vector<transition> offered(const state& s);
  bool holds(const state& s, const model::formula& f);
  /// Whether `p` can take part in a transition at once.
  bool can_move(const state& s, model::process_id p);
  bool is_deadlocked(const state& s);
  bool can_wait_forever(const state& s);

  /// A delay from each stretch of time over which neither `watched` nor any guard or invariant changes its
  /// truth, in rising order. All clocks must be even, so that each stretch holds a whole number.
  std::vector<std::int64_t> moments(const state& s, const model::formula& watched = {});

private:
  template <class Visitor>
  void for_each_outgoing(const state& s, model::process_id p, const Visitor& visit);
  std::vector<transition> guarded(const state& s);
  std::vector<transition> unobserved(const state& s);
  std::vector<transition> observed(const state& s, const std::vector<transition>& system);
  void add_joint(const state& s, std::span<const model::vector_part> parts, std::vector<transition>& out);
  state unchecked_after(const state& s, const transition& taken);
  bool is_possible(const state& s, const transition& t);
  void add_moments(const state& s, const model::formula& f, std::int64_t offset, std::set<std::int64_t>& out);
  void add_synchronisations(const state& s, model::participant sender, std::vector<transition>& out);
  std::pair<int, int> priority_of(const state& s, const transition& t);
  std::int64_t value(const state& s, model::term_id id);
  bool may_hold(const state& s, const model::formula& f);
  bool meets_invariants(const state& s);
  bool is_urgent(const state& s);
  [[nodiscard]] std::int64_t scaled(std::int64_t value) const;
  [[nodiscard]] const model::edge& edge_of(model::participant who) const {
    return net_.processes[who.process].edges[who.edge];
  }
  [[nodiscard]] const model::location& location_of(const state& s, model::process_id p) const;

  const model::network& net_;
  std::int64_t scale_;
  bool has_stopwatches_;
  model::machine machine_;
  /// By process and location.
  std::shared_ptr<const std::vector<std::vector<std::vector<model::edge_id>>>> outgoing_;
};

} // namespace tdmacheck::replay

#pragma once

#include "model/machine.hpp"
#include "model/network.hpp"

#include <map>

namespace tdmacheck::model {

/// Holds every value that something can take, and maybe more.
struct value_set {
  interval range{};
  /// In rising order. If empty, the set is the whole range.
  std::vector<std::int64_t> listed{};

  friend bool operator==(const value_set&, const value_set&) = default;
};

/// By cell: it is part of the state, and some edge may write it.
std::vector<bool> varying_cells(const network& net);

/// Finds the values that clocks are compared with and set to, by abstract interpretation (Cousot and Cousot)
/// over sets of integers. A variable that some edge writes may hold any value of its type; any other holds
/// its first, and a function's variables what the call at hand gives them. Where that takes too long, the
/// types decide.
class value_analysis {
public:
  explicit value_analysis(const network& net) : net_(net), arithmetic_(net.code, {}) {}

  value_set values_of(term_id id);
  /// Holds 0, and every value that an update sets a clock to.
  interval reset_values();

private:
  /// What is known of functions' variables at a point of the code; unset if control cannot get there.
  using knowledge = std::optional<std::map<cell_id, value_set>>;

  std::optional<value_set> attempt(term_id id);
  value_set evaluate(term_id id);
  value_set calculate(const term& t, const value_set& a, const value_set& b);
  std::vector<std::int64_t> real_results(const term& t);
  value_set choose(const term& t);
  void loop(const term& t);
  void fill(const term& t);
  value_set read(cell_id from);
  value_set read(const value_set& addresses);
  void write(const value_set& addresses, const value_set& stored);
  void forget(interval addresses);
  void merge(knowledge& into, const knowledge& other);
  interval in_any_state(cell_id id);
  void spend(std::size_t work);

  const network& net_;
  machine arithmetic_;
  /// Empty until it is needed.
  std::vector<bool> varies_;
  knowledge now_;
  /// Merged over the return statements of the current call.
  knowledge returned_;
  interval resets_;
  std::map<std::pair<std::int64_t, std::int64_t>, interval> by_addresses_;
  std::size_t spent_ = 0;
  std::size_t allowed_ = 0;
};

} // namespace tdmacheck::model

#pragma once

#include "explore/symmetry/sorter.hpp"
#include "model/machine.hpp"

namespace tdmacheck::explore::symmetry {

/// Holds the symbolic state that is stored in place of a symmetric one. Each thread needs its own.
class representative {
public:
  representative(const group& symmetries, const model::network& net, const zone::space& zones)
      : state(net.code, {}), zone(zones), symmetries_(symmetries), net_(net), sorter_(symmetries.families) {}

  /// Takes on the representative of a state. False, with the fields as they were, if the state is its own.
  bool choose(const model::machine& original, const zone::dbm& z, const zone::lu_bounds& lu);
  /// What took the last state to its representative.
  [[nodiscard]] const permutation& chosen() const { return chosen_; }

  model::machine state;
  zone::dbm zone;
  zone::lu_bounds bounds;

private:
  const group& symmetries_;
  const model::network& net_;
  sorter sorter_;
  permutation chosen_;
  std::vector<zone::clock_id> origins_;
};

/// The zone that `chosen` takes to `z`.
zone::dbm before_permutation(const permutation& chosen, const zone::dbm& z);

/// Along a path of representatives, tells the states that a real run passes through.
class unfolding {
public:
  explicit unfolding(std::size_t cells);

  /// The path has gone on to a state that `chosen` took to its representative.
  void follow(const permutation& chosen);
  /// The real state of which `memory` is the representative, at this point of the path.
  [[nodiscard]] std::vector<std::int64_t> real(const std::vector<std::int64_t>& memory) const;

private:
  /// What a cell of the representative stands for.
  struct origin {
    model::cell_id cell;
    /// A value that is not listed stands for itself.
    boost::container::flat_map<std::int64_t, std::int64_t> values{};
  };

  std::vector<origin> origins_;
};

} // namespace tdmacheck::explore::symmetry

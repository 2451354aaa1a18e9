#pragma once

#include "model/program.hpp"

#include <boost/container/flat_map.hpp>
#include <boost/container/flat_set.hpp>

namespace tdmacheck::explore::symmetry {

/// Disjoint pairs of numbers, as the permutation that swaps each pair. So it is its own inverse.
class pairing {
public:
  void add(std::uint32_t a, std::uint32_t b) {
    assert(a != b && !partners_.contains(a) && !partners_.contains(b));
    partners_.emplace(a, b);
    partners_.emplace(b, a);
  }

  [[nodiscard]] std::uint32_t operator()(std::uint32_t number) const {
    const auto found = partners_.find(number);
    if (found == partners_.end())
      return number;
    return found->second;
  }

  template <class Value>
  void swap_in(std::vector<Value>& values) const {
    for (const auto& [from, to] : partners_)
      if (from < to)
        std::swap(values[from], values[to]);
  }

  /// Each pair comes twice, once in each direction.
  [[nodiscard]] auto begin() const { return partners_.begin(); }
  [[nodiscard]] auto end() const { return partners_.end(); }

private:
  boost::container::flat_map<std::uint32_t, std::uint32_t> partners_;
};

/// The two values by which a model knows two of its processes. Equal ones exchange nothing.
struct id_pair {
  std::int64_t first = 0;
  std::int64_t second = 0;

  [[nodiscard]] std::int64_t operator()(std::int64_t value) const {
    if (value == first)
      return second;
    if (value == second)
      return first;
    return value;
  }
};

/// Lets two like parts of a network change places. Processes go with the cells that hold their locations.
/// As constructed, it changes nothing.
struct exchange {
  pairing cells{};
  pairing clocks{};
  pairing channels{};
  /// The cells in whose values the `ids` are swapped.
  boost::container::flat_set<model::cell_id> id_cells{};
  id_pair ids{};

  void apply_to(std::vector<std::int64_t>& memory) const {
    cells.swap_in(memory);
    for (const model::cell_id holder : id_cells)
      memory[holder] = ids(memory[holder]);
  }
};

/// Exchanges, to be made from first to last. In the opposite order they undo that.
using permutation = std::vector<const exchange*>;

} // namespace tdmacheck::explore::symmetry

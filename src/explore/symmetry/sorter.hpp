#pragma once

#include "explore/symmetry/families.hpp"
#include "zone/dbm.hpp"

namespace tdmacheck::explore::symmetry {

/// Chooses a representative of a symbolic state by sorting the members of each family (Hendriks, Behrmann,
/// Larsen, Niebert and Vaandrager, "Adding symmetry reduction to Uppaal").
///
/// It gives nothing but proved exchanges, so the choice is sound whatever it sorts by. Symmetric states that
/// it fails to bring together cost only time. Each thread needs its own.
class sorter {
public:
  /// The families must outlive it.
  explicit sorter(std::span<const family> families);

  /// What takes the state to its representative. It is valid until the next call.
  const permutation& sort(const std::vector<std::int64_t>& memory, const zone::dbm& z);

private:
  /// Its cells and clocks correspond, place by place, to those of the others in its family.
  struct member {
    std::int64_t id = 0;
    std::vector<model::cell_id> cells{};
    std::vector<zone::clock_id> clocks{};
  };
  struct layout {
    const family* exchanges;
    std::vector<member> members{};
    /// By place among a member's cells.
    std::vector<bool> holds_id{};
    /// The cells that hold ids and belong to no member.
    std::vector<model::cell_id> shared_id_cells{};
    boost::container::flat_map<std::int64_t, std::size_t> member_with_id{};
  };

  static layout layout_of(const family& exchanges);
  void set_discrete_keys(const layout& members, const std::vector<std::int64_t>& memory);
  static void add_clock_key(const member& owner, const zone::dbm& z, std::vector<std::int64_t>& key);
  void find_order(const layout& members, const zone::dbm& z);
  void add_exchanges(const family& exchanges);

  std::vector<layout> layouts_;
  /// By member.
  std::vector<std::vector<std::int64_t>> keys_;
  /// By place, the member that is to get there.
  std::vector<std::size_t> order_;
  /// By place, where the member that is there has to go.
  std::vector<std::size_t> destinations_;
  permutation chosen_;
};

} // namespace tdmacheck::explore::symmetry

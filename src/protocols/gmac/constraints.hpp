#pragma once

#include "protocols/gmac/configuration.hpp"

namespace tdmacheck::gmac {

/// left < right
struct inequality {
  wide left;
  wide right;

  [[nodiscard]] bool holds() const { return left < right; }
  [[nodiscard]] wide slack() const { return right - left; }
};

/// The published constraints C1, C2 and C3. They speak of cliques only.
struct clique_constraints {
  /// M: the largest cyclic distance from one used slot to the next.
  slot longest_gap;
  std::array<inequality, 3> c;

  [[nodiscard]] bool all_hold() const { return c[0].holds() && c[1].holds() && c[2].holds(); }
};

inline constexpr std::array<std::string_view, 3> constraint_formulas{"M*k0*max < ((M+1)*k0 - g - 2)*min",
                                                                     "(M*k0 - g)*max < (M*k0 - 1)*min",
                                                                     "(k0 - g - t)*max < (k0 - g - 1)*min"};

clique_constraints constraints_of(const configuration& config);

/// C3, which concerns every link of every topology.
inequality tail_constraint(const timing& time);

} // namespace tdmacheck::gmac

#pragma once

#include "zone/dbm.hpp"

#include <algorithm>
#include <optional>
#include <vector>

namespace tdmacheck::test {

/// The textbook DBM: plain loops, and a full closure after every change.
struct plain_dbm {
  using bound = zone::bound;
  std::vector<std::vector<bound>> d;

  explicit plain_dbm(std::size_t clocks) : d(clocks + 1, std::vector(clocks + 1, bound::at_most(0))) {}

  bool close() {
    for (std::size_t k = 0; k < d.size(); ++k)
      for (std::size_t i = 0; i < d.size(); ++i) {
        for (std::size_t j = 0; j < d.size(); ++j)
          d[i][j] = std::min(d[i][j], d[i][k] + d[k][j]);
        if (d[i][i] < bound::at_most(0))
          return false;
      }
    return true;
  }

  bool constrain(const zone::constraint& c) {
    d[c.left][c.right] = std::min(d[c.left][c.right], c.limit);
    return close();
  }

  void delay() {
    for (std::size_t i = 1; i < d.size(); ++i)
      d[i][0] = bound::infinity();
  }

  void reset(std::size_t x, std::int64_t value) {
    for (std::size_t i = 0; i < d.size(); ++i)
      if (i != x)
        d[i][x] = d[x][i] = bound::infinity();
    d[x][0] = bound::at_most(value);
    d[0][x] = bound::at_most(-value);
    close();
  }

  void extrapolate(const zone::lu_bounds& lu) {
    const auto old = d;
    for (std::size_t i = 0; i < d.size(); ++i)
      for (std::size_t j = 0; j < d.size(); ++j) {
        const bool past_upper = j != 0 && -old[0][j].value() > lu.upper[j];
        if (i == 0 && past_upper)
          d[i][j] = lu.upper[j] < 0 ? bound::at_most(0) : bound::less(-lu.upper[j]);
        else if (i != 0 && i != j &&
                 (past_upper || old[i][j].value() > lu.lower[i] || -old[0][i].value() > lu.lower[i]))
          d[i][j] = bound::infinity();
      }
    close();
  }

  [[nodiscard]] bool within(const plain_dbm& other) const {
    for (std::size_t i = 0; i < d.size(); ++i)
      for (std::size_t j = 0; j < d.size(); ++j)
        if (d[i][j] > other.d[i][j])
          return false;
    return true;
  }

  [[nodiscard]] bool equals(const zone::dbm& fast) const {
    for (zone::clock_id i = 0; i < d.size(); ++i)
      for (zone::clock_id j = 0; j < d.size(); ++j)
        if (d[i][j] != fast.at(i, j))
          return false;
    return true;
  }
};

} // namespace tdmacheck::test

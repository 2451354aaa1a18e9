#pragma once

#include "zone/dbm.hpp"
#include "zone/detail/encoding.hpp"

#include <Eigen/Core>

namespace tdmacheck::zone::detail {

template <class Raw>
using row_map = Eigen::Map<Eigen::Array<Raw, 1, Eigen::Dynamic>>;
template <class Raw>
using const_row_map = Eigen::Map<const Eigen::Array<Raw, 1, Eigen::Dynamic>>;

/// The inner loops of a dbm as Eigen expressions, for any CPU.
struct portable_kernels {
  /// row := min(row, lead + via), for a finite lead. False if a result does not fit.
  template <class Raw>
  static bool relax(Raw* row, Raw lead, const Raw* via, std::uint32_t size) {
    row_map<Raw> target(row, size);
    target = target.min(
        const_row_map<Raw>(via, size).unaryExpr([lead](Raw b) { return encoding<Raw>::add(lead, b); }));
    return target.unaryExpr([](Raw b) { return encoding<Raw>::fits(b); }).all();
  }

  /// Drops each bound that exceeds `row_limit` or its own entry of `column_limits`. True if one was finite.
  template <class Raw>
  static bool drop_above(Raw* row, Raw row_limit, const Raw* column_limits, std::uint32_t size) {
    row_map<Raw> target(row, size);
    const const_row_map<Raw> limits(column_limits, size);
    const auto dropped = target > limits.min(row_limit) && target != encoding<Raw>::infinity;
    const bool changed = dropped.any();
    target = dropped.select(encoding<Raw>::infinity, target);
    return changed;
  }

  template <class Raw>
  static relation compare(const Raw* a, const Raw* b, std::size_t size) {
    const const_row_map<Raw> left(a, static_cast<Eigen::Index>(size));
    const const_row_map<Raw> right(b, static_cast<Eigen::Index>(size));
    return {.subset = (left <= right).all(), .superset = (left >= right).all()};
  }

  /// The first index at which `a` is below `b`, or `size`.
  template <class Raw>
  static std::size_t first_below(const Raw* a, const Raw* b, std::size_t size) {
    return static_cast<std::size_t>(std::mismatch(a, a + size, b, std::greater_equal<>()).first - a);
  }

  template <class Algorithm>
  static auto run(const Algorithm& algorithm) {
    return algorithm();
  }
};

} // namespace tdmacheck::zone::detail

#pragma once

#include "zone/dbm.hpp"

namespace tdmacheck::zone::detail {

/// The kernels work on whole blocks. A row is one short block or a number of long ones, and a packed zone is
/// a number of short ones.
inline constexpr std::size_t short_block = 16;
inline constexpr std::size_t long_block = 32;

/// The operations of a dbm for one width and instruction set. Choosing both at run time, once per space,
/// keeps templates and Eigen out of every caller.
class arithmetic {
public:
  using cells = std::byte*;
  using const_cells = const std::byte*;

  virtual ~arithmetic() = default;

  virtual void set_zero(shape s, cells m) const = 0;
  /// For assertions: the zone is not empty, and no bound can be tightened by way of another clock.
  virtual bool is_canonical(shape s, const_cells m) const = 0;
  virtual bound at(shape s, const_cells m, clock_id left, clock_id right) const = 0;
  /// Writes one bound, and leaves canonical form to the caller.
  virtual void put(shape s, cells m, const constraint& entry) const = 0;
  virtual bool constrain(shape s, cells m, std::span<const constraint> conditions) const = 0;
  virtual bool intersect(shape s, cells m, const_cells other) const = 0;
  virtual void delay(shape s, cells m) const = 0;
  virtual void delay_without(shape s, cells m, std::span<const clock_id> stopped) const = 0;
  virtual void past(shape s, cells m) const = 0;
  virtual void assign(shape s, cells m, clock_id clock, clock_id source, std::int64_t offset) const = 0;
  virtual void release(shape s, cells m, clock_id clock) const = 0;
  virtual void join(shape s, cells m, const_cells other) const = 0;
  virtual void extrapolate(shape s, cells m, const lu_bounds& bounds) const = 0;
  virtual relation compare(shape s, const_cells a, const_cells b) const = 0;
  virtual std::optional<constraint> first_cut(shape s, const_cells m, const_cells other) const = 0;
  virtual bool separated(shape s, const_cells a, const_cells b) const = 0;
  virtual void pack(shape s, const_cells m, std::span<std::byte> out) const = 0;
  virtual void pack_demands(shape s, const_cells m, const lu_bounds& bounds,
                            std::span<std::byte> out) const = 0;
  virtual void unpack(shape s, cells m, const std::byte* in) const = 0;
  virtual relation compare_packed(const std::byte* a, const std::byte* b, std::size_t bytes) const = 0;
};

const arithmetic& arithmetic_for(width bits, instructions set);

} // namespace tdmacheck::zone::detail

#pragma once

#include "zone/bound.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace tdmacheck::zone {

namespace detail {
class arithmetic;

struct shape {
  std::uint32_t dimension;
  /// Cells from one row to the next. Those past `dimension` hold infinity, so kernels need no tail loop.
  std::uint32_t stride;
};
} // namespace detail

/// Bytes of one bound. Matrices compute in at least 16 bits; 8 serve only to store them.
enum class width : std::uint8_t { bits8 = 1, bits16 = 2, bits32 = 4, bits64 = 8 };

/// The narrowest width that holds `constant`. Sums may still need a wider one.
width width_for(std::int64_t constant);
std::optional<width> wider(width current);

enum class instructions : std::uint8_t { portable, avx2 };
instructions best_instructions();

struct relation {
  bool subset;
  bool superset;
  friend bool operator==(relation, relation) = default;
};

/// Per clock, the largest constant that it is compared with from below and from above.
struct lu_bounds {
  static constexpr std::int64_t none = -1;
  std::vector<std::int64_t> lower;
  std::vector<std::int64_t> upper;
};

/// What the zones of one computation share. Zones of different spaces must not meet.
class space {
public:
  space(std::size_t clocks, width bits, instructions set = best_instructions());

  [[nodiscard]] clock_id dimension() const { return shape_.dimension; }
  [[nodiscard]] std::size_t packed_bytes() const { return packed_bytes_; }
  /// Inclusion between two zones as dbm::pack wrote them.
  [[nodiscard]] relation compare_packed(const std::byte* a, const std::byte* b) const;

  friend bool operator==(const space& a, const space& b) {
    return a.arithmetic_ == b.arithmetic_ && a.dimension() == b.dimension();
  }

private:
  friend class dbm;
  const detail::arithmetic* arithmetic_;
  detail::shape shape_;
  std::size_t bytes_;
  std::size_t packed_bytes_;
};

/// A convex set of clock valuations as a difference-bound matrix, always in canonical form.
///
/// An operation that can empty the zone returns false when it does; the matrix may then only be assigned
/// to. One whose result does not fit the space's width throws bound_overflow.
class dbm {
public:
  /// The single valuation in which every clock is 0.
  explicit dbm(const space& where);
  static dbm universe(const space& where);

  [[nodiscard]] const space& where() const { return space_; }
  [[nodiscard]] clock_id dimension() const { return space_.dimension(); }
  [[nodiscard]] bound at(clock_id left, clock_id right) const;

  /// Whether some valuation satisfies `condition`, in constant time.
  [[nodiscard]] bool admits(const constraint& condition) const;
  [[nodiscard]] bool constrain(std::span<const constraint> conditions);
  [[nodiscard]] bool constrain(const constraint& condition) { return constrain({&condition, 1}); }
  [[nodiscard]] bool intersect(const dbm& other);

  /// Adds every valuation that waiting leads to.
  void delay();
  /// The smallest zone that holds all that waiting leads to while the sorted clocks `stopped` stand still.
  void delay_without(std::span<const clock_id> stopped);
  /// Adds every valuation from which waiting leads into the zone.
  void past();
  void reset(clock_id clock, std::int64_t value = 0);
  /// `clock` becomes `source + offset`, which must not be negative anywhere in the zone.
  void assign(clock_id clock, clock_id source, std::int64_t offset);
  /// Lets `clock` take any value.
  void release(clock_id clock);
  /// Becomes a view of `source`, which may be of another space: clock k is its clock `origins[k]`. None of
  /// those may ever be below `origins[0]`, which takes the place of zero.
  void gather(const dbm& source, std::span<const clock_id> origins);
  /// Grows to the smallest zone that also holds `other`.
  void join(const dbm& other);

  /// Extra+LU of Behrmann, Bouyer, Larsen and Pelánek: adds only valuations that one in the zone simulates.
  void extrapolate(const lu_bounds& bounds);

  [[nodiscard]] relation compare(const dbm& other) const;
  /// The first bound of this zone that cuts into `other`; none if it includes `other`.
  [[nodiscard]] std::optional<constraint> first_cut(const dbm& other) const;
  /// Whether the two are disjoint by one pair of opposite bounds. Disjoint zones need not be.
  [[nodiscard]] bool separated_from(const dbm& other) const;
  friend bool operator==(const dbm& a, const dbm& b) { return a.cells_ == b.cells_; }

  /// Writes space::packed_bytes bytes: the rows without their padding, in the space's width.
  void pack(std::byte* out) const;
  void unpack(const std::byte* in);
  /// Writes the tightest bounds that a packed zone may have and still simulate this one. So the aLU test of
  /// Herbreteau, Srivathsan and Walukiewicz is one more space::compare_packed, with `subset` as its answer.
  void pack_demands(const lu_bounds& bounds, std::byte* out) const;

private:
  /// For assertions. False also of a zone that has become empty.
  [[nodiscard]] bool is_canonical() const;

  space space_;
  std::vector<std::byte> cells_;
};

} // namespace tdmacheck::zone

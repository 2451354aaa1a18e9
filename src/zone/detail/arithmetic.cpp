#include "zone/detail/arithmetic.hpp"

#include "zone/detail/portable_kernels.hpp"
#if defined(__x86_64__)
#include "zone/detail/avx2_kernels.hpp"
#endif

#include <algorithm>
#include <array>
#include <cassert>
#include <utility>

namespace tdmacheck::zone::detail {
namespace {

/// One value per clock; on the stack for all but very large models.
template <class Value>
class scratch_row {
public:
  explicit scratch_row(std::size_t size) {
    if (size > stack_.size()) {
      heap_.resize(size);
      data_ = heap_.data();
    }
  }
  scratch_row(const scratch_row&) = delete;

  Value* data() { return data_; }
  Value& operator[](std::size_t k) { return data_[k]; }

private:
  static constexpr std::size_t on_stack = 128;

  std::array<Value, on_stack> stack_;
  std::vector<Value> heap_;
  Value* data_ = stack_.data();
};

/// Computes in `Raw` and packs into `Packed`. Entry (i, j) bounds x_i - x_j.
template <class Raw, class Packed, class Kernels>
class matrix_arithmetic final : public arithmetic {
  using code = encoding<Raw>;
  using matrix = Eigen::Array<Raw, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  using square = Eigen::Map<matrix, Eigen::Unaligned, Eigen::OuterStride<>>;
  using const_square = Eigen::Map<const matrix, Eigen::Unaligned, Eigen::OuterStride<>>;

  static Raw* raw(cells m) { return reinterpret_cast<Raw*>(m); }
  static const Raw* raw(const_cells m) { return reinterpret_cast<const Raw*>(m); }
  static square view(shape s, cells m) { return {raw(m), s.dimension, s.dimension, {s.stride}}; }
  static const_square view(shape s, const_cells m) { return {raw(m), s.dimension, s.dimension, {s.stride}}; }
  static std::uint32_t size(shape s) { return s.dimension * s.stride; }

  /// Shortens the paths from `i` by those that reach `via` at the cost `lead`.
  static void relax(square& d, shape s, clock_id i, Raw lead, clock_id via) {
    if (!Kernels::relax(&d(i, 0), code::checked(lead), &d(via, 0), s.stride))
      throw bound_overflow();
  }

  /// One new edge can shorten a path only once, so a single pass over the rows restores canonical form.
  static bool tighten(square& d, shape s, clock_id x, clock_id y, Raw limit) {
    if (limit >= d(x, y))
      return true;
    if (code::add(limit, d(y, x)) < code::zero)
      return false;
    for (clock_id i = 0; i < s.dimension; ++i)
      if (const Raw lead = code::add(d(i, x), limit); lead < d(i, y))
        relax(d, s, i, lead, y);
    return true;
  }

  /// Floyd-Warshall over the given rows; the others must be final already.
  static bool close(square& d, shape s, std::span<const clock_id> rows) {
    for (clock_id k = 0; k < s.dimension; ++k)
      for (const clock_id i : rows)
        if (i != k && d(i, k) != code::infinity) {
          if (code::add(d(i, k), d(k, i)) < code::zero)
            return false;
          relax(d, s, i, d(i, k), k);
        }
    return true;
  }

  /// A limit that every bound exceeds.
  static constexpr Raw drop_all = std::numeric_limits<Raw>::min();

  static bool always_above(const square& d, clock_id x, std::int64_t limit) {
    const auto least_value = -(d(0, x) >> 1);
    return least_value > limit;
  }

  /// Drops the bounds of row `i` that exceed `row_limit` or their own of `column_limits`, but for the
  /// diagonal.
  static void drop_in_row(square& d, shape s, clock_id i, Raw row_limit, const Raw* column_limits) {
    Kernels::drop_above(&d(i, 0), row_limit, column_limits, s.stride);
    d(i, i) = code::zero;
  }

  /// Does so for each clock that is above its upper limit throughout, and marks its column to be dropped.
  /// False if there is none.
  static bool loosen_lower_bounds(square& d, shape s, const lu_bounds& bounds, Raw* column_limits) {
    bool has_any = false;
    for (clock_id j = 1; j < s.dimension; ++j)
      if (always_above(d, j, bounds.upper[j])) {
        d(0, j) = std::min(code::zero, code::narrow(bound::less(-bounds.upper[j])));
        column_limits[j] = drop_all;
        has_any = true;
      }
    return has_any;
  }

public:
  bool is_canonical(shape s, const_cells m) const override {
    // The full test is cubic, so large zones get only the paths through their first clocks.
    constexpr clock_id most_vias = 4;
    const Raw* d = raw(m);
    for (clock_id i = 0; i < s.dimension; ++i) {
      const Raw* row = d + i * s.stride;
      if (row[i] != code::zero || d[i] > code::zero)
        return false;
      for (clock_id via = 0; via < std::min(s.dimension, most_vias); ++via)
        for (clock_id j = 0; j < s.dimension; ++j)
          if (row[j] > code::add(row[via], d[via * s.stride + j]))
            return false;
    }
    return true;
  }

  void set_zero(shape s, cells m) const override {
    row_map<Raw>(raw(m), size(s)).setConstant(code::infinity);
    view(s, m).setConstant(code::zero);
  }

  bound at(shape s, const_cells m, clock_id left, clock_id right) const override {
    return code::widen(view(s, m)(left, right));
  }

  void put(shape s, cells m, const constraint& entry) const override {
    view(s, m)(entry.left, entry.right) = code::narrow(entry.limit);
  }

  bool constrain(shape s, cells m, std::span<const constraint> conditions) const override {
    return Kernels::run([=] {
      square d = view(s, m);
      return std::ranges::all_of(conditions, [&](const constraint& c) {
        return tighten(d, s, c.left, c.right, code::narrow(c.limit));
      });
    });
  }

  bool intersect(shape s, cells m, const_cells other) const override {
    square d = view(s, m);
    d = d.min(view(s, other));
    scratch_row<clock_id> rows(s.dimension);
    for (clock_id i = 0; i < s.dimension; ++i)
      rows[i] = i;
    return Kernels::run([&] { return close(d, s, {rows.data(), s.dimension}); });
  }

  void delay(shape s, cells m) const override {
    view(s, m).col(0).tail(s.dimension - 1).setConstant(code::infinity);
  }

  // Only a running clock's lead over a stopped one grows. Every other bound is still met, so stays tight.
  void delay_without(shape s, cells m, std::span<const clock_id> stopped) const override {
    square d = view(s, m);
    for (clock_id i = 1; i < s.dimension; ++i) {
      if (std::ranges::binary_search(stopped, i))
        continue;
      d(i, 0) = code::infinity;
      for (const clock_id j : stopped)
        d(i, j) = code::infinity;
    }
  }

  // Waiting keeps the differences, so the least that x_j can have been is the least of x_j - x_i over all i.
  void past(shape s, cells m) const override {
    square d = view(s, m);
    for (clock_id j = 1; j < s.dimension; ++j)
      d(0, j) = d.col(j).tail(s.dimension - 1).minCoeff();
  }

  void assign(shape s, cells m, clock_id clock, clock_id source, std::int64_t offset) const override {
    square d = view(s, m);
    const auto shifted = [](std::int64_t by) {
      return [shift = code::narrow(bound::at_most(by))](Raw b) { return code::checked(code::add(b, shift)); };
    };
    if (offset == 0) {
      d.row(clock) = d.row(source);
      d.col(clock) = d.col(source);
    } else {
      d.row(clock) = d.row(source).unaryExpr(shifted(offset));
      d.col(clock) = d.col(source).unaryExpr(shifted(-offset));
    }
    d(clock, clock) = code::zero;
  }

  void release(shape s, cells m, clock_id clock) const override {
    square d = view(s, m);
    d.row(clock).setConstant(code::infinity);
    d.col(clock) = d.col(0);
    d(clock, clock) = code::zero;
  }

  void join(shape s, cells m, const_cells other) const override {
    row_map<Raw> all(raw(m), size(s));
    all = all.max(const_row_map<Raw>(raw(other), size(s)));
  }

  // A bound on x_i - x_j goes if it exceeds L(x_i), if x_i > L(x_i) throughout, or if x_j > U(x_j)
  // throughout. In the last case the lower bound of x_j becomes x_j > U(x_j).
  //
  // Only the first rule calls for shortest paths. After the second no path leaves x_i, and after the third
  // the one way to x_j is through zero.
  void extrapolate(shape s, cells m, const lu_bounds& bounds) const override {
    Kernels::run([&] {
      square d = view(s, m);
      scratch_row<Raw> column_limits(s.stride);
      std::fill_n(column_limits.data(), s.stride, code::infinity);
      scratch_row<clock_id> cut_rows(s.dimension);
      std::size_t count = 0;
      for (clock_id i = 1; i < s.dimension; ++i) {
        if (always_above(d, i, bounds.lower[i]))
          drop_in_row(d, s, i, drop_all, column_limits.data());
        else if (Kernels::drop_above(&d(i, 0), code::narrow(bound::at_most(bounds.lower[i])),
                                     column_limits.data(), s.stride))
          cut_rows[count++] = i;
      }
      if (loosen_lower_bounds(d, s, bounds, column_limits.data()))
        for (clock_id i = 1; i < s.dimension; ++i) {
          drop_in_row(d, s, i, code::infinity, column_limits.data());
          if (d(i, 0) != code::infinity)
            relax(d, s, i, d(i, 0), 0);
        }
      [[maybe_unused]] const bool non_empty = close(d, s, {cut_rows.data(), count});
      assert(non_empty);
    });
  }

  relation compare(shape s, const_cells a, const_cells b) const override {
    return Kernels::compare(raw(a), raw(b), size(s));
  }

  std::optional<constraint> first_cut(shape s, const_cells m, const_cells other) const override {
    const auto k = static_cast<clock_id>(Kernels::first_below(raw(m), raw(other), size(s)));
    if (k == size(s))
      return std::nullopt;
    return constraint{.left = k / s.stride, .right = k % s.stride, .limit = code::widen(raw(m)[k])};
  }

  bool separated(shape s, const_cells a, const_cells b) const override {
    const auto opposed = [](Raw x, Raw y) { return code::add(x, y) < code::zero; };
    return view(s, a).binaryExpr(view(s, b).transpose(), opposed).any();
  }

  void pack(shape s, const_cells m, std::span<std::byte> out) const override {
    constexpr Packed infinity = encoding<Packed>::infinity;
    // The padding is compared too.
    std::fill_n(out.last<short_block>().begin(), short_block, std::byte{});
    auto* next = reinterpret_cast<Packed*>(out.data());
    bool unfit = false;
    for (const Raw* row = raw(m); row != raw(m) + size(s); row += s.stride, next += s.dimension)
      if constexpr (std::is_same_v<Raw, Packed>) {
        std::copy_n(row, s.dimension, next);
      } else {
        for (clock_id j = 0; j < s.dimension; ++j) {
          // Without branches, since this runs for every bound of every successor.
          unfit |= (row[j] != code::infinity) & ((row[j] >= infinity) | (row[j] <= -infinity));
          next[j] = static_cast<Packed>(std::min<Raw>(row[j], infinity));
        }
      }
    if (unfit)
      throw bound_overflow();
  }

  // Z' fails to simulate Z if, for some x and y, Z allows x <= U(x), Z'(y, x) < Z(y, x), and
  // Z'(y, x) + (< -L(y)) < Z(0, x).
  void pack_demands(shape s, const_cells m, const lu_bounds& bounds,
                    std::span<std::byte> out) const override {
    pack(s, m, out);
    const const_square d = view(s, m);
    constexpr std::int64_t nothing = -std::int64_t{encoding<Packed>::infinity};
    for (clock_id x = 0; x < s.dimension; ++x) {
      const bool matters = x == 0 || (bounds.upper[x] != lu_bounds::none &&
                                      code::widen(d(0, x)) >= bound::at_most(-bounds.upper[x]));
      const std::int64_t lowest = (std::int64_t{d(0, x)} + 1) >> 1;
      for (clock_id y = 0; y < s.dimension; ++y) {
        std::int64_t lower = 0;
        if (y != 0)
          lower = bounds.lower[y];
        std::int64_t needed = nothing;
        if (matters && lower != lu_bounds::none)
          needed = 2 * (lowest + lower); // The encoding of `< lowest + lower`.
        Packed& demand = reinterpret_cast<Packed*>(out.data())[y * s.dimension + x];
        demand = static_cast<Packed>(std::clamp<std::int64_t>(needed, nothing, demand));
      }
    }
  }

  void unpack(shape s, cells m, const std::byte* in) const override {
    using packed_matrix = Eigen::Array<Packed, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    const Eigen::Map<const packed_matrix> packed(reinterpret_cast<const Packed*>(in), s.dimension,
                                                 s.dimension);
    view(s, m) = packed.unaryExpr([](Packed b) -> Raw {
      if (b == encoding<Packed>::infinity)
        return code::infinity;
      return b;
    });
  }

  relation compare_packed(const std::byte* a, const std::byte* b, std::size_t bytes) const override {
    return Kernels::compare(reinterpret_cast<const Packed*>(a), reinterpret_cast<const Packed*>(b),
                            bytes / sizeof(Packed));
  }
};

template <class Kernels>
const arithmetic& with_kernels(width bits) {
  static const matrix_arithmetic<std::int16_t, std::int8_t, Kernels> bits8;
  static const matrix_arithmetic<std::int16_t, std::int16_t, Kernels> bits16;
  static const matrix_arithmetic<std::int32_t, std::int32_t, Kernels> bits32;
  static const matrix_arithmetic<std::int64_t, std::int64_t, Kernels> bits64;
  switch (bits) {
  case width::bits8: return bits8;
  case width::bits16: return bits16;
  case width::bits32: return bits32;
  default: return bits64;
  }
}

} // namespace

const arithmetic& arithmetic_for(width bits, [[maybe_unused]] instructions set) {
#if defined(__x86_64__)
  if (set == instructions::avx2)
    return with_kernels<avx2_kernels>(bits);
#endif
  return with_kernels<portable_kernels>(bits);
}

} // namespace tdmacheck::zone::detail

#include "zone/dbm.hpp"

#include "zone/detail/arithmetic.hpp"
#include "zone/detail/encoding.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::zone {
namespace {

constexpr std::size_t round_up(std::size_t value, std::size_t unit) {
  return (value + unit - 1) / unit * unit;
}

/// With assertions on, spoils a matrix that has become empty, so that its next use is caught.
bool note_emptiness(bool non_empty, [[maybe_unused]] std::vector<std::byte>& cells) {
#ifndef NDEBUG
  if (!non_empty)
    std::ranges::fill(cells, std::byte{});
#endif
  return non_empty;
}

/// The most frequent operations assert only this. Canonical form costs more to test than they take, so it is
/// asserted where each successor passes once: in extrapolation and in packing.
[[maybe_unused]] bool is_spoilt(const dbm& z) { return z.at(0, 0) != bound::at_most(0); }

} // namespace

width width_for(std::int64_t constant) {
  const std::int64_t raw = bound::at_most(std::max(constant, -constant)).raw();
  if (raw < detail::encoding<std::int8_t>::infinity)
    return width::bits8;
  if (raw <= detail::encoding<std::int16_t>::largest)
    return width::bits16;
  if (raw <= detail::encoding<std::int32_t>::largest)
    return width::bits32;
  return width::bits64;
}

std::optional<width> wider(width current) {
  if (current == width::bits64)
    return std::nullopt;
  return static_cast<width>(2 * static_cast<int>(current));
}

instructions best_instructions() {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2"))
    return instructions::avx2;
#endif
  return instructions::portable;
}

space::space(std::size_t clocks, width bits, instructions set)
    : arithmetic_(&detail::arithmetic_for(bits, set)) {
  constexpr std::size_t max_clocks = 32'767;
  if (clocks > max_clocks)
    throw std::length_error("a zone has at most 32,767 clocks");
  const std::size_t dimension = clocks + 1;
  const auto cell = static_cast<std::size_t>(std::max(bits, width::bits16));
  std::size_t row = detail::short_block;
  if (dimension * cell > detail::short_block)
    row = round_up(dimension * cell, detail::long_block);
  shape_ = {.dimension = static_cast<std::uint32_t>(dimension),
            .stride = static_cast<std::uint32_t>(row / cell)};
  bytes_ = dimension * row;
  packed_bytes_ = round_up(dimension * dimension * static_cast<std::size_t>(bits), detail::short_block);
}

relation space::compare_packed(const std::byte* a, const std::byte* b) const {
  return arithmetic_->compare_packed(a, b, packed_bytes_);
}

dbm::dbm(const space& where) : space_(where), cells_(where.bytes_) {
  space_.arithmetic_->set_zero(space_.shape_, cells_.data());
}

dbm dbm::universe(const space& where) {
  dbm all(where);
  for (clock_id clock = 1; clock < where.dimension(); ++clock)
    all.release(clock);
  return all;
}

bool dbm::is_canonical() const { return space_.arithmetic_->is_canonical(space_.shape_, cells_.data()); }

bound dbm::at(clock_id left, clock_id right) const {
  assert(left < dimension() && right < dimension());
  return space_.arithmetic_->at(space_.shape_, cells_.data(), left, right);
}

// In canonical form, x - y <= c can be added exactly if it closes no negative cycle with the bound on y - x.
bool dbm::admits(const constraint& condition) const {
  assert(!is_spoilt(*this));
  return !condition.limit.is_finite() || at(condition.right, condition.left) > condition.limit.complement();
}

bool dbm::constrain(std::span<const constraint> conditions) {
  if (conditions.empty())
    return true;
  assert(!is_spoilt(*this));
  assert(std::ranges::all_of(
      conditions, [&](const constraint& c) { return c.left < dimension() && c.right < dimension(); }));
  return note_emptiness(space_.arithmetic_->constrain(space_.shape_, cells_.data(), conditions), cells_);
}

bool dbm::intersect(const dbm& other) {
  assert(space_ == other.space_ && is_canonical() && other.is_canonical());
  return note_emptiness(space_.arithmetic_->intersect(space_.shape_, cells_.data(), other.cells_.data()),
                        cells_);
}

void dbm::delay() {
  assert(!is_spoilt(*this));
  space_.arithmetic_->delay(space_.shape_, cells_.data());
}

void dbm::delay_without(std::span<const clock_id> stopped) {
  assert(!is_spoilt(*this) && std::ranges::is_sorted(stopped));
  space_.arithmetic_->delay_without(space_.shape_, cells_.data(), stopped);
}

void dbm::past() {
  assert(is_canonical());
  space_.arithmetic_->past(space_.shape_, cells_.data());
}

void dbm::reset(clock_id clock, std::int64_t value) { assign(clock, 0, value); }

void dbm::assign(clock_id clock, clock_id source, std::int64_t offset) {
  assert(clock != 0 && clock < dimension() && at(0, source).value() <= offset);
  space_.arithmetic_->assign(space_.shape_, cells_.data(), clock, source, offset);
}

void dbm::release(clock_id clock) {
  assert(clock != 0 && clock < dimension());
  space_.arithmetic_->release(space_.shape_, cells_.data(), clock);
}

void dbm::gather(const dbm& source, std::span<const clock_id> origins) {
  assert(&source != this && origins.size() == dimension());
  space_.arithmetic_->set_zero(space_.shape_, cells_.data()); // An empty zone may have lost its padding.
  for (clock_id i = 0; i < dimension(); ++i)
    for (clock_id j = 0; j < dimension(); ++j)
      space_.arithmetic_->put(space_.shape_, cells_.data(), {i, j, source.at(origins[i], origins[j])});
  assert(is_canonical());
}

void dbm::join(const dbm& other) {
  assert(space_ == other.space_ && !is_spoilt(*this) && !is_spoilt(other));
  space_.arithmetic_->join(space_.shape_, cells_.data(), other.cells_.data());
}

void dbm::extrapolate(const lu_bounds& bounds) {
  assert(bounds.lower.size() >= dimension() && bounds.upper.size() >= dimension() && is_canonical());
  space_.arithmetic_->extrapolate(space_.shape_, cells_.data(), bounds);
}

relation dbm::compare(const dbm& other) const {
  assert(space_ == other.space_);
  return space_.arithmetic_->compare(space_.shape_, cells_.data(), other.cells_.data());
}

std::optional<constraint> dbm::first_cut(const dbm& other) const {
  assert(space_ == other.space_);
  return space_.arithmetic_->first_cut(space_.shape_, cells_.data(), other.cells_.data());
}

bool dbm::separated_from(const dbm& other) const {
  assert(space_ == other.space_);
  return space_.arithmetic_->separated(space_.shape_, cells_.data(), other.cells_.data());
}

void dbm::pack(std::byte* out) const {
  assert(is_canonical());
  space_.arithmetic_->pack(space_.shape_, cells_.data(), {out, space_.packed_bytes_});
}

void dbm::pack_demands(const lu_bounds& bounds, std::byte* out) const {
  assert(bounds.lower.size() >= dimension() && bounds.upper.size() >= dimension());
  space_.arithmetic_->pack_demands(space_.shape_, cells_.data(), bounds, {out, space_.packed_bytes_});
}

void dbm::unpack(const std::byte* in) {
  space_.arithmetic_->unpack(space_.shape_, cells_.data(), in);
  assert(!is_spoilt(*this));
}

} // namespace tdmacheck::zone

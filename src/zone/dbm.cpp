#include "zone/dbm.hpp"

#include "zone/detail/arithmetic.hpp"
#include "zone/detail/encoding.hpp"

#include <algorithm>

namespace tdmacheck::zone {
namespace {

constexpr std::size_t round_up(std::size_t value, std::size_t unit) {
  return (value + unit - 1) / unit * unit;
}

} // namespace

width width_for(std::int64_t constant) {
  const std::int64_t raw = bound::at_most(std::max(constant, -constant)).raw();
  if (raw < detail::encoding<std::int8_t>::infinity)
    return width::bits8;
  if (raw <= detail::encoding<std::int16_t>::largest)
    return width::bits16;
  return raw <= detail::encoding<std::int32_t>::largest ? width::bits32 : width::bits64;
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
  if (clocks > 32'767)
    throw std::length_error("a zone has at most 32,767 clocks");
  const std::size_t dimension = clocks + 1;
  const auto cell = static_cast<std::size_t>(std::max(bits, width::bits16));
  const std::size_t row = dimension * cell <= 16 ? 16 : round_up(dimension * cell, 32);
  shape_ = {static_cast<std::uint32_t>(dimension), static_cast<std::uint32_t>(row / cell)};
  bytes_ = dimension * row;
  packed_bytes_ = round_up(dimension * dimension * static_cast<std::size_t>(bits), 16);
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

bound dbm::at(clock_id left, clock_id right) const {
  return space_.arithmetic_->at(space_.shape_, cells_.data(), left, right);
}

bool dbm::admits(const constraint& condition) const {
  return !condition.limit.is_finite() || at(condition.right, condition.left) > condition.limit.complement();
}

bool dbm::constrain(std::span<const constraint> conditions) {
  return conditions.empty() || space_.arithmetic_->constrain(space_.shape_, cells_.data(), conditions);
}

bool dbm::intersect(const dbm& other) {
  return space_.arithmetic_->intersect(space_.shape_, cells_.data(), other.cells_.data());
}

void dbm::delay() { space_.arithmetic_->delay(space_.shape_, cells_.data()); }

void dbm::past() { space_.arithmetic_->past(space_.shape_, cells_.data()); }

void dbm::reset(clock_id clock, std::int64_t value) {
  space_.arithmetic_->reset(space_.shape_, cells_.data(), clock, value);
}

void dbm::release(clock_id clock) { space_.arithmetic_->release(space_.shape_, cells_.data(), clock); }

void dbm::join(const dbm& other) {
  space_.arithmetic_->join(space_.shape_, cells_.data(), other.cells_.data());
}

void dbm::extrapolate(const lu_bounds& bounds) {
  space_.arithmetic_->extrapolate(space_.shape_, cells_.data(), bounds);
}

relation dbm::compare(const dbm& other) const {
  return space_.arithmetic_->compare(space_.shape_, cells_.data(), other.cells_.data());
}

std::optional<constraint> dbm::first_cut(const dbm& other) const {
  return space_.arithmetic_->first_cut(space_.shape_, cells_.data(), other.cells_.data());
}

bool dbm::separated_from(const dbm& other) const {
  return space_.arithmetic_->separated(space_.shape_, cells_.data(), other.cells_.data());
}

void dbm::pack(std::byte* out) const {
  space_.arithmetic_->pack(space_.shape_, cells_.data(), {out, space_.packed_bytes_});
}

void dbm::pack_demands(const lu_bounds& bounds, std::byte* out) const {
  space_.arithmetic_->pack_demands(space_.shape_, cells_.data(), bounds, {out, space_.packed_bytes_});
}

void dbm::unpack(const std::byte* in) { space_.arithmetic_->unpack(space_.shape_, cells_.data(), in); }

} // namespace tdmacheck::zone

#include "support/offset_counts.hpp"

#include "support/numbers.hpp"

#include <algorithm>
#include <bit>

namespace tdmacheck {

void offset_counts::add_large(std::int64_t offset) {
  const std::int64_t size = std::abs(offset);
  largest_of_large_ = std::max(largest_of_large_, size);
  const auto step =
      static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(size)) >> (exact_bits - 1));
  const std::int64_t rounded = (size + step - 1) / step * step;
  if (offset < 0)
    ++large_[-rounded];
  else
    ++large_[rounded];
}

void offset_counts::add(const offset_counts& others) {
  std::ranges::transform(small_, others.small_, small_.begin(), std::plus());
  for (const auto& [offset, count] : others.large_)
    large_[offset] += count;
  largest_of_large_ = std::max(largest_of_large_, others.largest_of_large_);
}

std::map<std::int64_t, std::int64_t> offset_counts::counts() const {
  std::map<std::int64_t, std::int64_t> all = large_;
  for (std::int64_t offset = -small_limit; const std::int64_t count : small_) {
    if (count != 0)
      all[offset] = count;
    ++offset;
  }
  return all;
}

std::int64_t offset_counts::total() const {
  std::int64_t sum = 0;
  for (const auto& [offset, count] : counts())
    sum += count;
  return sum;
}

std::int64_t offset_counts::percentile(int percent) const {
  std::map<std::int64_t, std::int64_t> by_size;
  for (const auto& [offset, count] : counts())
    by_size[std::abs(offset)] += count;
  wide wanted = ceil_div(wide{total()} * percent, 100);
  for (const auto& [size, count] : by_size) {
    wanted -= count;
    if (wanted <= 0)
      return std::min(size, largest());
  }
  return 0;
}

std::int64_t offset_counts::largest() const {
  if (!large_.empty())
    return largest_of_large_;
  std::int64_t most = 0;
  for (const auto& [offset, count] : counts())
    most = std::max(most, std::abs(offset));
  return most;
}

} // namespace tdmacheck

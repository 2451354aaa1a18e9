#pragma once

#include "support/budget.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <memory>
#include <vector>

namespace tdmacheck::explore {

/// Records of one size, named by 32-bit index. It grows by chunks, so nothing moves or doubles.
class arena {
public:
  static constexpr std::uint32_t none = UINT32_MAX;

  arena(std::size_t record_bytes, const budget& limits)
      : record_bytes_(record_bytes), limits_(limits),
        shift_(static_cast<unsigned>(std::bit_width(std::max<std::size_t>(chunk_bytes / record_bytes, 1))) -
               1) {}

  std::uint32_t add() {
    if (size_ >> shift_ == chunks_.size()) {
      if (size_ >= none / 2)
        throw limit_reached("the search holds more states than it can number");
      if (!chunks_.empty())
        limits_.check(record_bytes_ << shift_);
      chunks_.push_back(std::make_unique_for_overwrite<std::byte[]>(record_bytes_ << shift_));
    }
    return size_++;
  }
  [[nodiscard]] std::uint32_t size() const { return size_; }

  template <class Part = std::byte>
  [[nodiscard]] Part* at(std::uint32_t index, std::size_t offset = 0) const {
    return reinterpret_cast<Part*>(
        &chunks_[index >> shift_][(index & ((1U << shift_) - 1)) * record_bytes_ + offset]);
  }

private:
  static constexpr std::size_t chunk_bytes = std::size_t{1} << 20U;

  std::size_t record_bytes_;
  const budget& limits_;
  unsigned shift_;
  std::uint32_t size_ = 0;
  std::vector<std::unique_ptr<std::byte[]>> chunks_;
};

} // namespace tdmacheck::explore

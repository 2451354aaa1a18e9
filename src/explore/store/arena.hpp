#pragma once

#include "support/budget.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cassert>
#include <memory>
#include <mutex>
#include <vector>

namespace tdmacheck::explore {

/// What different threads write is kept this far apart.
inline constexpr std::size_t cache_line_bytes = 64;

/// Records of one size, named by 32-bit index. It grows by chunks, so nothing moves or doubles, and one
/// thread may read while another adds.
class arena {
public:
  static constexpr std::uint32_t none = UINT32_MAX;

  /// A thread's supply of fresh records, so that it rarely takes the lock.
  struct supply {
    std::uint32_t next = 0;
    std::uint32_t end = 0;
  };

  arena(std::size_t record_bytes, const budget& limits)
      : record_bytes_(record_bytes), limits_(limits), shift_(shift_for(record_bytes)) {}

  /// Adds `count` records with no content, and gives the first.
  std::uint32_t add(std::uint32_t count = 1) {
    const std::scoped_lock held(lock_);
    const std::uint32_t first = size();
    while ((first + count - 1) >> shift_ >= owned_.size()) {
      if (first >= none / 2 || owned_.size() == max_chunks)
        throw limit_reached("the search holds more states than it can number");
      if (!owned_.empty())
        limits_.check(record_bytes_ << shift_);
      owned_.push_back(std::make_unique_for_overwrite<std::byte[]>(record_bytes_ << shift_));
      chunks_[owned_.size() - 1] = owned_.back().get();
    }
    size_.store(first + count, std::memory_order_relaxed);
    return first;
  }

  /// The record that `from` gives out next; ++from.next takes it.
  std::uint32_t peek(supply& from) {
    if (from.next == from.end) {
      const std::uint32_t count = std::min(records_per_supply, 1U << shift_);
      from.next = add(count);
      from.end = from.next + count;
    }
    return from.next;
  }

  [[nodiscard]] std::uint32_t size() const { return size_.load(std::memory_order_relaxed); }

  template <class Part = std::byte>
  [[nodiscard]] Part* at(std::uint32_t index, std::size_t offset = 0) const {
    assert(index < size() && offset < record_bytes_);
    std::byte* chunk = chunks_[index >> shift_];
    const std::uint32_t within_chunk = index & ((1U << shift_) - 1);
    return reinterpret_cast<Part*>(chunk + within_chunk * record_bytes_ + offset);
  }

private:
  static constexpr std::size_t chunk_bytes = std::size_t{1} << 20U;
  static constexpr std::size_t max_chunks = std::size_t{1} << 19U;
  static constexpr std::uint32_t records_per_supply = 64;

  /// A chunk holds 2^shift records: as many as fit in chunk_bytes, and at least one.
  static unsigned shift_for(std::size_t record_bytes) {
    assert(record_bytes > 0);
    const std::size_t records = std::max<std::size_t>(chunk_bytes / record_bytes, 1);
    return static_cast<unsigned>(std::bit_width(records)) - 1;
  }

  std::size_t record_bytes_;
  const budget& limits_;
  unsigned shift_;
  std::unique_ptr<std::byte*[]> chunks_ = std::make_unique_for_overwrite<std::byte*[]>(max_chunks);
  alignas(cache_line_bytes) std::mutex lock_;
  std::atomic<std::uint32_t> size_ = 0;
  std::vector<std::unique_ptr<std::byte[]>> owned_;
};

} // namespace tdmacheck::explore

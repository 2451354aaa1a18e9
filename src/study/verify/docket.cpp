#include "study/verify/docket.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::study {

budget docket::share_for(std::size_t count) const {
  const std::int64_t open = std::ranges::count(results, false, &std::optional<property_result>::has_value);
  assert(count > 0 && static_cast<std::int64_t>(count) <= open);
  budget share = limits;
  if (limits.deadline) {
    const auto now = budget::clock::now();
    share.deadline = now + (*limits.deadline - now) / open * static_cast<std::int64_t>(count);
  }
  return share;
}

} // namespace tdmacheck::study

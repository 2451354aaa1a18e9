#include "study/verify/docket.hpp"

#include "study/verify/one_property.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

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

void docket::decide_alone(std::size_t property) {
  const auto start = budget::clock::now();
  const budget share = share_for(1);
  const property_result& result =
      results[property].emplace(decide(model, properties[property], options, share));
  if (result.verdict != property_result::answer::unknown || result.refused || !share.expired())
    return;
  const auto again = [this, property] {
    results[property].reset();
    decide_alone(property);
  };
  cut_short.push_back({.took = budget::clock::now() - start, .again = again});
}

void docket::try_again() {
  std::vector<attempt> firsts = std::exchange(cut_short, {});
  std::ranges::stable_sort(firsts, {}, &attempt::took);
  for (const attempt& first : firsts)
    if (!limits.expired() && limits.deadline.value() - budget::clock::now() > first.took)
      first.again();
}

} // namespace tdmacheck::study

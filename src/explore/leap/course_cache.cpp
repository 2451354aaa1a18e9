#include "explore/leap/course_cache.hpp"

#include <algorithm>

namespace tdmacheck::explore {

const course_cache::values& course_cache::key_of(const model::machine& state) {
  key_.clear();
  for (const model::cell_id cell : cells_)
    key_.push_back(state.memory[cell]);
  return key_;
}

const course* course_cache::find(const model::machine& state) {
  const auto known = courses_.find(key_of(state));
  if (known == courses_.end())
    return nullptr;
  return &known->second;
}

const course& course_cache::add(course found, const model::machine& state) {
  constexpr std::size_t most_entries = 500'000;
  constexpr std::size_t entries_per_use = 4;
  bool must_clear = entries_ > most_entries;
  std::size_t entries = entries_per_use;
  for (const course::cell_use& use : found.uses) {
    entries += entries_per_use + use.timeline.size();
    const auto place = std::ranges::lower_bound(cells_, use.cell);
    if (place == cells_.end() || *place != use.cell) {
      cells_.insert(place, use.cell);
      must_clear = true;
    }
  }
  if (must_clear) {
    courses_.clear();
    entries_ = 0;
  }
  entries_ += entries;
  return courses_.insert_or_assign(key_of(state), std::move(found)).first->second;
}

} // namespace tdmacheck::explore

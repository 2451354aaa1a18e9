#include "explore/symmetry/representative.hpp"

#include <numeric>

namespace tdmacheck::explore::symmetry {

bool representative::choose(const model::machine& original, const zone::dbm& z, const zone::lu_bounds& lu) {
  chosen_ = sorter_.sort(original.memory, z);
  if (chosen_.empty())
    return false;
  state.memory = original.memory;
  // The search may have forgotten one where it was dead, and the exchanges may bring it back to life.
  for (const model::cell_id cell : symmetries_.unwritten)
    state.memory[cell] = net_.initial_memory[cell];
  origins_.resize(z.dimension());
  std::iota(origins_.begin(), origins_.end(), 0);
  bounds = lu;
  for (const exchange* each : chosen_) {
    each->apply_to(state.memory);
    each->clocks.swap_in(origins_);
    each->clocks.swap_in(bounds.lower);
    each->clocks.swap_in(bounds.upper);
  }
  zone.gather(z, origins_);
  return true;
}

zone::dbm before_permutation(const permutation& chosen, const zone::dbm& z) {
  zone::dbm before = z;
  if (chosen.empty())
    return before;
  std::vector<zone::clock_id> origins(z.dimension());
  std::iota(origins.begin(), origins.end(), 0);
  for (auto each = chosen.rbegin(); each != chosen.rend(); ++each)
    (*each)->clocks.swap_in(origins);
  before.gather(z, origins);
  return before;
}

unfolding::unfolding(std::size_t cells) {
  for (model::cell_id cell = 0; cell < cells; ++cell)
    origins_.push_back({.cell = cell});
}

// Whatever an exchange does to a cell or a value, it does to the note of where that came from.
void unfolding::follow(const permutation& chosen) {
  for (const exchange* each : chosen) {
    each->cells.swap_in(origins_);
    for (const model::cell_id holder : each->id_cells) {
      auto& values = origins_[holder].values;
      values.try_emplace(each->ids.first, each->ids.first);
      values.try_emplace(each->ids.second, each->ids.second);
      std::swap(values.at(each->ids.first), values.at(each->ids.second));
    }
  }
}

std::vector<std::int64_t> unfolding::real(const std::vector<std::int64_t>& memory) const {
  assert(memory.size() == origins_.size());
  std::vector<std::int64_t> result(memory.size());
  for (std::size_t cell = 0; cell < memory.size(); ++cell) {
    const origin& from = origins_[cell];
    result[from.cell] = memory[cell];
    if (const auto listed = from.values.find(memory[cell]); listed != from.values.end())
      result[from.cell] = listed->second;
  }
  return result;
}

} // namespace tdmacheck::explore::symmetry

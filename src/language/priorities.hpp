#pragma once

#include "language/typed.hpp"

/// Where channel priorities do not list `default`, UPPAAL does not say which level internal edges and the
/// other channels have. Its places are numbered from 0, below all levels, through each level and just above
/// it.
namespace tdmacheck::language {

/// Null if the model has no such priorities.
const typed::priority_order* priorities_without_default(const typed::document& model);

inline std::size_t places_for_default(const typed::priority_order& order) {
  return 2 * order.levels.size() + 1;
}
inline std::size_t place_of_level(std::size_t level) { return 2 * level + 1; }

[[noreturn]] void refuse_missing_default(const typed::priority_order& order);

} // namespace tdmacheck::language

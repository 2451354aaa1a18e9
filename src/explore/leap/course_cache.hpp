#pragma once

#include "explore/leap/course.hpp"

#include <boost/container_hash/hash.hpp>

#include <unordered_map>

namespace tdmacheck::explore {

/// One ticker's courses. A course depends only on the cells that it touches, so it is filed under the values
/// of all that any course so far has touched.
class course_cache {
public:
  /// Null if there is none from this state.
  const course* find(const model::machine& state);
  /// The course stays until the next is added.
  const course& add(course found, const model::machine& state);

private:
  using values = std::vector<std::int64_t>;

  const values& key_of(const model::machine& state);

  std::vector<model::cell_id> cells_;
  values key_;
  std::unordered_map<values, course, boost::hash<values>> courses_;
  /// A measure of their memory.
  std::size_t entries_ = 0;
};

} // namespace tdmacheck::explore

#include "study/verify/query_batch.hpp"

#include "language/uppaal/reader.hpp"

#include <algorithm>
#include <map>

namespace tdmacheck::study {
namespace {

using language::syntax::query;
using trees_by_property = std::map<std::size_t, query>;

trees_by_property queries_in(std::span<const replay::property> properties,
                             std::initializer_list<query::form> kinds) {
  trees_by_property found;
  for (std::size_t k = 0; k < properties.size(); ++k) {
    if (properties[k].kind != replay::property::form::query)
      continue;
    try {
      query tree = language::read_query(properties[k].text);
      if (std::ranges::count(kinds, tree.kind) != 0)
        found.emplace(k, std::move(tree));
    } catch (const input_error&) {
      continue;
    }
  }
  return found;
}

/// Drops the queries that are refused. False if there were any, since the instance may hold a part of them.
bool add_goals(trees_by_property& trees, query_batch& batch, const docket& work) {
  const auto is_refused = [&](const auto& entry) {
    const auto& [property, tree] = entry;
    try {
      model::goal goal = replay::goal_of(tree, work.properties[property].fair, batch.system);
      batch.queries.push_back({.property = property, .goal = std::move(goal)});
      return false;
    } catch (const input_error&) {
      return true;
    }
  };
  return std::erase_if(trees, is_refused) == 0;
}

} // namespace

std::optional<query_batch> batch_of(const docket& work, std::initializer_list<query::form> kinds) try {
  trees_by_property trees = queries_in(work.properties, kinds);
  while (trees.size() > 1) {
    query_batch batch{.system = model::instance(work.model.resolved, work.model.constants, work.limits)};
    if (add_goals(trees, batch, work))
      return batch;
  }
  return std::nullopt;
} catch (const limit_reached&) {
  return std::nullopt;
}

} // namespace tdmacheck::study

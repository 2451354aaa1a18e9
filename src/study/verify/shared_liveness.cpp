#include "study/verify/shared_liveness.hpp"

#include "explore/liveness/liveness.hpp"
#include "language/uppaal/reader.hpp"
#include "study/verify/one_property.hpp"

namespace tdmacheck::study {
namespace {

using language::syntax::query;
using replay::property;

struct liveness_query {
  /// Among the properties.
  std::size_t place;
  query tree;
  bool fair;
};

std::vector<liveness_query> liveness_queries_in(std::span<const property> properties) {
  std::vector<liveness_query> found;
  for (std::size_t k = 0; k < properties.size(); ++k) {
    if (properties[k].kind != property::form::query)
      continue;
    try {
      query tree = language::read_query(properties[k].text);
      if (tree.kind == query::form::possibly_always || tree.kind == query::form::inevitable ||
          tree.kind == query::form::leads_to)
        found.push_back({.place = k, .tree = std::move(tree), .fair = properties[k].fair});
    } catch (const input_error&) {
      continue;
    }
  }
  return found;
}

/// Nothing if a query is refused. That one is dropped, and `system` may hold a part of it.
std::optional<std::vector<model::goal>> goals_of(std::vector<liveness_query>& queries,
                                                 model::instance& system) {
  std::vector<model::goal> goals;
  for (auto each = queries.begin(); each != queries.end(); ++each) {
    try {
      goals.push_back(replay::goal_of(each->tree, each->fair, system));
    } catch (const input_error&) {
      queries.erase(each);
      return std::nullopt;
    }
  }
  return goals;
}

std::vector<std::optional<explore::zone_counts>> rule_out(const std::vector<model::goal>& goals,
                                                          model::instance& system,
                                                          const explore::search_options& options,
                                                          const budget& limits) {
  std::vector<model::persistence> wanted;
  model::formula read{.kind = model::formula::form::all};
  for (const model::goal& goal : goals) {
    const model::persistence& rules = wanted.emplace_back(goal.forever.value());
    read.parts.push_back(rules.stay);
    if (rules.start)
      read.parts.push_back(*rules.start);
  }
  system.leave_out_meta_variables({.state = read});
  return explore::rule_out_each(system.net(), wanted, options, limits);
}

/// The rest is kept for the queries that it leaves open.
budget three_quarters_of(budget limits) {
  if (limits.deadline)
    *limits.deadline -= (*limits.deadline - budget::clock::now()) / 4;
  return limits;
}

} // namespace

void decide_liveness_together(docket& work) try {
  std::vector<liveness_query> queries = liveness_queries_in(work.properties);
  while (queries.size() > 1) {
    model::instance system(work.model.resolved, work.model.constants, work.limits);
    const std::optional<std::vector<model::goal>> goals = goals_of(queries, system);
    if (!goals)
      continue;
    const std::vector<std::optional<explore::zone_counts>> proofs =
        rule_out(*goals, system, work.options, three_quarters_of(work.share_for(queries.size())));
    for (std::size_t k = 0; k < queries.size(); ++k)
      if (const std::optional<explore::zone_counts>& counts = proofs[k])
        work.results[queries[k].place] = conclude(
            work.model, work.properties[queries[k].place], (*goals)[k],
            {.kind = explore::outcome::end::exhausted, .counts = *counts}, system.net(), work.limits);
    return;
  }
} catch (const std::runtime_error&) {
  // A refusal or a limit, which each query then meets and reports for itself.
  return;
} catch (const std::bad_alloc&) {
  return;
}

} // namespace tdmacheck::study

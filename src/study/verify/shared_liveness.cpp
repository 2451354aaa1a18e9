#include "study/verify/shared_liveness.hpp"

#include "explore/liveness/liveness.hpp"
#include "language/priorities.hpp"
#include "language/uppaal/reader.hpp"

namespace tdmacheck::study {
namespace {

using language::syntax::query;
using replay::property;
using answer = property_result::answer;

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

/// Three quarters of what the queries would get one by one.
budget share_of(budget limits, std::size_t queries, std::size_t properties) {
  if (limits.deadline) {
    const auto now = budget::clock::now();
    const auto each = (*limits.deadline - now) / static_cast<std::int64_t>(properties);
    limits.deadline = now + each / 4 * 3 * static_cast<std::int64_t>(queries);
  }
  return limits;
}

/// All but the proofs, mistakes and run-time errors included, is left to each property's own search.
std::vector<std::optional<property_result>> decide_liveness_together(const loaded_model& model,
                                                                     std::span<const property> properties,
                                                                     const explore::search_options& options,
                                                                     const budget& limits) try {
  std::vector<std::optional<property_result>> results(properties.size());
  // Where `default` has no place among the priorities, each query is asked once for every place.
  if (!options.share || language::priorities_without_default(model.resolved) != nullptr)
    return results;
  std::vector<liveness_query> queries = liveness_queries_in(properties);
  while (queries.size() > 1) {
    model::instance system(model.resolved, model.constants, limits);
    const std::optional<std::vector<model::goal>> goals = goals_of(queries, system);
    if (!goals)
      continue;
    const std::vector<std::optional<explore::zone_counts>> proofs =
        rule_out(*goals, system, options, share_of(limits, queries.size(), properties.size()));
    for (std::size_t k = 0; k < queries.size(); ++k) {
      const std::optional<explore::zone_counts>& counts = proofs[k];
      if (!counts)
        continue;
      property_result& result = results[queries[k].place].emplace();
      result.asked = properties[queries[k].place];
      result.verdict = answer::satisfied;
      if ((*goals)[k].is_witness)
        result.verdict = answer::violated;
      result.warnings = queries[k].tree.warnings;
      result.counts = *counts;
    }
    break;
  }
  return results;
} catch (const std::runtime_error&) {
  // A refusal or a limit, which each query then meets and reports for itself.
  return std::vector<std::optional<property_result>>(properties.size());
} catch (const std::bad_alloc&) {
  return std::vector<std::optional<property_result>>(properties.size());
}

} // namespace

std::vector<property_result> decide_sharing_liveness(const loaded_model& model,
                                                     std::span<const property> properties,
                                                     const explore::search_options& options,
                                                     const budget& limits) {
  std::vector<std::optional<property_result>> shared =
      decide_liveness_together(model, properties, options, limits);
  std::vector<property> open;
  for (std::size_t k = 0; k < properties.size(); ++k)
    if (!shared[k])
      open.push_back(properties[k]);
  std::vector<property_result> results = decide_all(model, open, options, limits);
  for (std::size_t k = 0; k < properties.size(); ++k)
    if (std::optional<property_result>& result = shared[k])
      results.insert(results.begin() + static_cast<std::ptrdiff_t>(k), std::move(*result));
  return results;
}

} // namespace tdmacheck::study

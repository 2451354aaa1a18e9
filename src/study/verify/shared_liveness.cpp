#include "study/verify/shared_liveness.hpp"

#include "explore/liveness/liveness.hpp"
#include "study/verify/one_property.hpp"
#include "study/verify/query_batch.hpp"

namespace tdmacheck::study {
namespace {

std::vector<std::optional<explore::zone_counts>>
rule_out(query_batch& batch, const explore::search_options& options, const budget& limits) {
  std::vector<model::persistence> wanted;
  model::formula read{.kind = model::formula::form::all};
  for (const query_batch::query& each : batch.queries) {
    const model::persistence& rules = wanted.emplace_back(each.goal.forever.value());
    read.parts.push_back(rules.stay);
    if (rules.start)
      read.parts.push_back(*rules.start);
  }
  batch.system.leave_out_meta_variables({.state = read});
  return explore::rule_out_each(batch.system.net(), wanted, options, limits);
}

/// The rest is kept for the queries that it leaves open.
budget three_quarters_of(budget limits) {
  if (limits.deadline)
    *limits.deadline -= (*limits.deadline - budget::clock::now()) / 4;
  return limits;
}

} // namespace

void decide_liveness_together(docket& work) try {
  using form = language::syntax::query::form;
  std::optional<query_batch> batch =
      batch_of(work, {form::possibly_always, form::inevitable, form::leads_to});
  if (!batch)
    return;
  const std::vector<std::optional<explore::zone_counts>> proofs =
      rule_out(*batch, work.options, three_quarters_of(work.share_for(batch->queries.size())));
  for (std::size_t k = 0; k < proofs.size(); ++k) {
    const query_batch::query& each = batch->queries[k];
    if (const std::optional<explore::zone_counts>& counts = proofs[k])
      work.results[each.property] = conclude(work.model, work.properties[each.property], each.goal,
                                             {.kind = explore::outcome::end::exhausted, .counts = *counts},
                                             batch->system.net(), work.limits);
  }
} catch (const std::runtime_error&) {
  // A refusal or a limit, which each query then meets and reports for itself.
  return;
} catch (const std::bad_alloc&) {
  return;
}

} // namespace tdmacheck::study

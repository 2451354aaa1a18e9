#include "study/verify/decide.hpp"

#include "language/priorities.hpp"
#include "study/verify/one_property.hpp"
#include "study/verify/shared_liveness.hpp"
#include "study/verify/shared_safety.hpp"

#include <algorithm>

namespace tdmacheck::study {
namespace {

/// A property that used up its share of the time.
struct attempt {
  std::size_t property;
  budget::clock::duration took;
};

void decide_alone(docket& work, std::size_t property, std::vector<attempt>& cut_short) {
  const auto start = budget::clock::now();
  const budget share = work.share_for(1);
  const property_result& result =
      work.results[property].emplace(decide(work.model, work.properties[property], work.options, share));
  if (result.verdict == property_result::answer::unknown && !result.refused && share.expired())
    cut_short.push_back({.property = property, .took = budget::clock::now() - start});
}

} // namespace

// The search that the safety queries share comes late, so that it has all the time that the others leave. A
// property that ran out is tried again at the end, if more is left than it had.
std::vector<property_result> decide_all(const loaded_model& model,
                                        std::span<const replay::property> properties,
                                        const explore::search_options& options, const budget& limits) {
  // The model's own mistakes are thrown here, once, and not laid at each property's door.
  model::instance system(model.resolved, model.constants, limits);
  docket work{.model = model, .properties = properties, .options = options, .limits = limits};
  std::optional<shared_safety> safety;
  // Where `default` has no place among the priorities, each query is asked once for every place.
  if (options.share && properties.size() > 1 &&
      language::priorities_without_default(model.resolved) == nullptr) {
    safety.emplace(work, std::move(system));
    decide_liveness_together(work);
  }

  std::vector<attempt> cut_short;
  for (std::size_t k = 0; k < properties.size(); ++k)
    if (!work.results[k] && !(safety && safety->covers(k)))
      decide_alone(work, k, cut_short);
  if (safety)
    safety->decide();
  for (std::size_t k = 0; k < properties.size(); ++k)
    if (!work.results[k])
      decide_alone(work, k, cut_short);
  for (const attempt& first : cut_short)
    if (!limits.expired() && limits.deadline.value() - budget::clock::now() > first.took)
      work.results[first.property] = decide(model, properties[first.property], options, limits);

  std::vector<property_result> results;
  results.reserve(properties.size());
  for (std::optional<property_result>& result : work.results)
    results.push_back(std::move(result).value());
  return results;
}

} // namespace tdmacheck::study

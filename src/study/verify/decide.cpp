#include "study/verify/decide.hpp"

#include "language/priorities.hpp"
#include "study/verify/shared_liveness.hpp"
#include "study/verify/shared_safety.hpp"

namespace tdmacheck::study {

// The search that the safety queries share comes last, so that it has all the time that the others leave.
std::vector<property_result> decide_all(const loaded_model& model,
                                        std::span<const replay::property> properties,
                                        const explore::search_options& options, const budget& limits) {
  // The model's own mistakes are thrown here, once, and not laid at each property's door.
  (void)model::instance(model.resolved, model.constants, limits);
  docket work{.model = model, .properties = properties, .options = options, .limits = limits};
  std::optional<shared_safety> safety;
  // Where `default` has no place among the priorities, each query is asked once for every place.
  if (options.share && language::priorities_without_default(model.resolved) == nullptr) {
    using form = language::syntax::query::form;
    if (std::optional<query_batch> batch = batch_of(work, {form::always, form::reachable}))
      safety.emplace(work, std::move(*batch));
    decide_liveness_together(work);
  }

  for (std::size_t k = 0; k < properties.size(); ++k)
    if (!work.results[k] && !(safety && safety->covers(k)))
      work.decide_alone(k);
  if (safety)
    safety->decide();
  work.try_again();

  std::vector<property_result> results;
  results.reserve(properties.size());
  for (std::optional<property_result>& result : work.results)
    results.push_back(std::move(result).value());
  return results;
}

} // namespace tdmacheck::study

#pragma once

#include "study/verify/decide.hpp"

namespace tdmacheck::study {

/// As decide_all, after one search for all liveness queries has settled those that it shows to have no run.
std::vector<property_result> decide_sharing_liveness(const loaded_model& model,
                                                     std::span<const replay::property> properties,
                                                     const explore::search_options& options,
                                                     const budget& limits);

} // namespace tdmacheck::study

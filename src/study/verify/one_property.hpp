#pragma once

#include "study/verify/decide.hpp"

namespace tdmacheck::study {

/// Decides a property by searches of its own.
property_result decide(const loaded_model& model, const replay::property& asked,
                       const explore::search_options& options, const budget& limits);

/// What it means for a property that a search of `net` for its goal ended as `done`. A run is replayed.
property_result conclude(const loaded_model& model, const replay::property& asked, const model::goal& goal,
                         const explore::outcome& done, const model::network& net, const budget& limits);

} // namespace tdmacheck::study

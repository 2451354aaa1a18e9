#pragma once

#include "protocol/automata.hpp"
#include "protocol/finding.hpp"

namespace tdmacheck::custom {

/// Decides the invariant on the zone graph. The model is safe only if it also lives: time can always pass,
/// and it shows each sign of life.
protocol::finding check_model(const protocol::model_file& model, const protocol::automata& configured,
                              const explore::search_options& options, const budget& limits);

} // namespace tdmacheck::custom

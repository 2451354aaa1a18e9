#pragma once

#include "document/result.hpp"
#include "protocols/tsch/offsets/survey.hpp"

namespace tdmacheck::tsch {

std::vector<option> simulation_flags();

/// Runs the simulation that `given` asks for, and puts its offsets beside the worst ones, which may be null.
void add_simulation(document::result& out, const configuration& config, const survey* worst,
                    const settings& given, const budget& limits);

} // namespace tdmacheck::tsch

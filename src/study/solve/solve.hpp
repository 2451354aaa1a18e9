#pragma once

#include "protocol/definition.hpp"

namespace tdmacheck::study {

/// The monotone parameters, then the design tasks.
std::vector<std::string> solvable(const protocol::definition& solved);

/// `chosen` is null for a parameter.
void refuse_flags_of_other_tasks(const protocol::definition& solved, const protocol::design_task* chosen,
                                 const settings& given);

/// The configuration of `given` with the least value of `unknown`, whatever `given` has for that. Refused if
/// it breaks a side condition.
protocol::configuration_ref at_least_value(const protocol::definition& solved,
                                           const protocol::monotone_parameter& unknown, settings given,
                                           notes& remarks);

/// For a parameter, its files are `trace` and `trace-above`.
protocol::answer solve(const protocol::definition& solved, const std::string& what,
                       const protocol::request& asked);

} // namespace tdmacheck::study

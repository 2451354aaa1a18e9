#pragma once

#include "analysis/solve_slots.hpp"
#include "report/rendering.hpp"

namespace tdmacheck::report {

std::string render(const analysis::safe_range& found, const tdma::notes& remarks, style as);
std::string render(const analysis::slot_solution& found, const tdma::notes& remarks, style as);

/// The file that --tsn reads.
std::string slots_csv(const tdma::layout& net);

} // namespace tdmacheck::report

#pragma once

#include "lineage/diagnosis.hpp"
#include "report/rendering.hpp"

namespace tdmacheck::report {

/// The tightest links and the lineages behind the worst, or the groups of a split network.
/// `is_confirmed`: there is a verdict, and not only the bounds.
std::string margins_text(const lineage::diagnosis& found, const tdma::configuration& config,
                         bool is_confirmed = true);
void add_margins(json& out, const lineage::diagnosis& found, const tdma::configuration& config);

/// "+0.35 (10.7 us)"
std::string margin_text(double ticks, const tdma::configuration& config);

} // namespace tdmacheck::report

#pragma once

#include "analysis/sweep_summary.hpp"
#include "report/rendering.hpp"

namespace tdmacheck::report {

std::string render(const analysis::sweep_summary& summary, const notes& remarks, style as);

} // namespace tdmacheck::report

#pragma once

#include "analysis/sweep_summary.hpp"
#include "report/html/sweep_map.hpp"
#include "report/proof_report.hpp"

/// The page of each command, for --report.
namespace tdmacheck::report::html {

std::string page_of(const analysis::sweep_summary& summary, const analysis::grid& points,
                    const sweep_map& map, const analysis::protocol_model& protocol, const notes& remarks);
std::string page_of(const proof_run& run, const analysis::protocol_model& protocol,
                    const std::optional<model::constants>& values);
} // namespace tdmacheck::report::html

#pragma once

#include "analysis/solve_slots.hpp"
#include "analysis/sweep_summary.hpp"
#include "report/html/sweep_map.hpp"
#include "report/proof_report.hpp"

/// The page of each command, for --report.
namespace tdmacheck::report::html {

std::string page_of(const analysis::check_result& result, const analysis::protocol_model& protocol,
                    const tdma::notes& remarks);
std::string page_of(const analysis::safe_range& found, const tdma::notes& remarks);
/// `asked` is the configuration without an assignment.
std::string page_of(const analysis::slot_solution& found, const tdma::configuration& asked,
                    const tdma::notes& remarks);
std::string page_of(const analysis::sweep_summary& summary, const analysis::grid& points,
                    const sweep_map& map, const analysis::protocol_model& protocol,
                    const tdma::notes& remarks);
std::string page_of(const proof_run& run, const analysis::protocol_model& protocol,
                    const std::optional<model::constants>& values);
std::string page_of(const tdma::trace& run);
std::string page_of(const analysis::model_trace& trace, const analysis::model_replay& replayed);

} // namespace tdmacheck::report::html

#pragma once

#include "analysis/check.hpp"
#include "report/proof_report.hpp"

/// The page of each command, for --report.
namespace tdmacheck::report::html {

std::string page_of(const proof_run& run, const analysis::protocol_model& protocol,
                    const std::optional<model::constants>& values);
} // namespace tdmacheck::report::html

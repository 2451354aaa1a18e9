#pragma once

#include "study/sweep/summary.hpp"

namespace tdmacheck::sweep {

/// Gives the result its headline, and adds the rest of the summary in words and as data.
void add_findings(document::result& out, const summary& sum, const notes& remarks);

/// Adds only what became of the user's constraints, if there are any.
void add_tested_constraints(document::result& out, const summary& sum);

} // namespace tdmacheck::sweep

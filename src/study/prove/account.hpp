#pragma once

#include "document/result.hpp"
#include "study/prove/proof_run.hpp"

namespace tdmacheck::study {

std::string headline(const proof_run& run);

/// Adds the run for people. A reviewer always sees what each obligation used; a user `with_dependencies`.
void add_account(document::result& out, const proof_run& run, bool with_dependencies);

} // namespace tdmacheck::study

#pragma once

#include "document/result.hpp"
#include "study/prove/proof_run.hpp"

namespace tdmacheck::study {

/// The run for programs.
document::value data_of(const proof_run& run);

} // namespace tdmacheck::study

#pragma once

#include "proof/script.hpp"

namespace tdmacheck::proof {

/// Fixes global constants of the model as if it had been written with these values.
void fix_constants(script& proof, const model::constants& values);

} // namespace tdmacheck::proof

#pragma once

#include "model/instance.hpp"
#include "proof/script.hpp"

namespace tdmacheck::fuzz {

/// Translates one obligation, which `choice` picks, and leaves the solving out: that would fuzz Z3.
void encode(const proof::script& script, const model::constants& values, std::size_t choice);

} // namespace tdmacheck::fuzz

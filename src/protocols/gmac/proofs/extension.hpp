#pragma once

#include "proof/extension.hpp"

namespace tdmacheck::gmac {

/// All that the prover knows of gMAC.
const proof::extension& proof_extension();

} // namespace tdmacheck::gmac

#pragma once

#include "language/typed.hpp"
#include "proof/extension.hpp"

namespace tdmacheck::gmac {

/// `TX`, `owner`, `PREV` and `M`. Null unless the model has the integer constants `N`, `C` and `tsn[N]`.
const proof::background_theory* slot_theory_for(const language::typed::document& model);

} // namespace tdmacheck::gmac

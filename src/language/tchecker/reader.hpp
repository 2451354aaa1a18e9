#pragma once

#include "language/syntax.hpp"

namespace tdmacheck::language {

syntax::document read_tchecker(source text);

} // namespace tdmacheck::language

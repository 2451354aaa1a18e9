#pragma once

#include "differential/oracle/plain_tree.hpp"

namespace tdmacheck::test::plain {

/// As XTA. Binary operators get only the parentheses that they need, so that precedence is tested too.
std::string text_of(const network& net);
std::string text_of(const expression& e);
/// As it is given to --query or --claim.
std::string text_of(const question& asked);

} // namespace tdmacheck::test::plain

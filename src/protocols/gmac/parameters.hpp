#pragma once

#include "protocol/definition.hpp"

namespace tdmacheck::gmac {

std::span<const protocol::parameter> all_parameters();

/// docs/method.md says why each is monotone.
std::span<const protocol::monotone_parameter> all_monotone();
const protocol::monotone_parameter& monotone(std::string_view name);

} // namespace tdmacheck::gmac

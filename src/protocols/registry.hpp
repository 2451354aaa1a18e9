#pragma once

#include "protocol/definition.hpp"

namespace tdmacheck::protocols {

/// Every shipped protocol.
std::span<const protocol::definition* const> all();

/// The one that a command is about unless it is told otherwise.
inline const protocol::definition& default_protocol() { return *all().front(); }

} // namespace tdmacheck::protocols

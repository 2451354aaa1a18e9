#pragma once

#include "protocol/definition.hpp"

namespace tdmacheck::protocols {

/// Every shipped protocol.
protocol::definitions all();

std::vector<std::string> names();

/// Null if there is none of that name, whatever its letter case.
const protocol::definition* named(std::string_view name);

/// The one that a command is about unless it is told otherwise.
inline const protocol::definition& default_protocol() { return *all().front(); }

} // namespace tdmacheck::protocols

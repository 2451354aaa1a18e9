#pragma once

#include "protocol/definition.hpp"

namespace tdmacheck::gmac::derived {

/// The command `constraints`.
protocol::design_task task();

} // namespace tdmacheck::gmac::derived

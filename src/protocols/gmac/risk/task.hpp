#pragma once

#include "protocol/definition.hpp"

namespace tdmacheck::gmac::risk {

/// The command `risk`.
protocol::design_task task();

} // namespace tdmacheck::gmac::risk

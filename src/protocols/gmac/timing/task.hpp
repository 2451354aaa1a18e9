#pragma once

#include "protocol/definition.hpp"

namespace tdmacheck::gmac {

/// `solve timing`.
protocol::design_task timing_task();

} // namespace tdmacheck::gmac

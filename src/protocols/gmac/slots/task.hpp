#pragma once

#include "protocol/definition.hpp"

namespace tdmacheck::gmac {

/// `solve slots`. Its file is `out`.
protocol::design_task slots_task();

} // namespace tdmacheck::gmac

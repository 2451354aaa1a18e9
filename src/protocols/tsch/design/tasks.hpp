#pragma once

#include "protocol/definition.hpp"

namespace tdmacheck::tsch {

/// `solve sync-period`, `keepalive`, `rx-wait`, `ppm` and `depth`.
std::vector<protocol::design_task> design_tasks();

} // namespace tdmacheck::tsch

#pragma once

#include "protocols/tsch/runs/history.hpp"

namespace tdmacheck::tsch {

/// Which frame is missed, who corrected from whom and when, and why. Only for a run that replays.
std::vector<std::string> cause_of(const trace& run, history& offsets);

} // namespace tdmacheck::tsch

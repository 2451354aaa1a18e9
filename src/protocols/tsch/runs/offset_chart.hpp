#pragma once

#include "document/chart.hpp"
#include "protocols/tsch/runs/history.hpp"

namespace tdmacheck::tsch {

/// The offsets of the missed frame's link against time, with the window as a band.
document::chart offset_chart(const trace& run, history& offsets);

} // namespace tdmacheck::tsch

#pragma once

#include "protocol/automata.hpp"
#include "protocols/tsch/configuration.hpp"

namespace tdmacheck::tsch {

/// models/tsch.xta, compiled in.
const protocol::model_file& shipped_model();

/// The unit of the automata's offsets: the greatest that divides every drift, the error and the clamp.
///
/// Whole multiples of it lose no violation. Add one constant below the unit to all offsets of any run and
/// round them down: that keeps every bound on a difference that is a multiple of the unit, and commutes with
/// the clamp, so it gives a run again; and some constant rounds the offset at the miss outwards.
duration offset_unit(const configuration& config);

/// Refuses a configuration that is too large for the model, by what makes it so.
protocol::automata automata_of(const configuration& config);

} // namespace tdmacheck::tsch

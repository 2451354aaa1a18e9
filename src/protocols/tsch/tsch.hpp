#pragma once

#include "protocol/definition.hpp"

/// The clock synchronisation of IEEE 802.15.4 TSCH.
namespace tdmacheck::tsch {

const protocol::definition& definition();

} // namespace tdmacheck::tsch

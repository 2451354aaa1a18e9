#pragma once

#include "protocol/definition.hpp"

/// The gMAC clock-synchronisation protocol, which docs/method.md describes.
namespace tdmacheck::gmac {

const protocol::definition& definition();

} // namespace tdmacheck::gmac

#pragma once

#include "protocols/gmac/check.hpp"

namespace tdmacheck::gmac {

/// Decides a configuration on the zone graph of the shipped model that states it.
check_result check_on_zones(const configuration& config, const explore::search_options& options,
                            const budget& limits);

} // namespace tdmacheck::gmac

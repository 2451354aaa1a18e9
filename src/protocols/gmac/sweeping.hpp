#pragma once

#include "protocol/sweep_scheme.hpp"
#include "protocols/gmac/configuration.hpp"

/// gMAC's part of a sweep's results. Files that users keep depend on every byte of it.
namespace tdmacheck::gmac {

protocol::sweep_scheme sweep_scheme();
protocol::sweep_point sweep_point_of(const configuration& config);
std::string grid_identity(const configuration& config, const settings& given);

} // namespace tdmacheck::gmac

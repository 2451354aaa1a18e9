#pragma once

#include "lineage/diagnosis.hpp"

namespace tdmacheck::report::html {

/// The nodes with their slots, the links by margin, and the two lineages behind the tightest link.
std::string network_picture(const tdma::configuration& config,
                            const std::optional<lineage::diagnosis>& margins);

} // namespace tdmacheck::report::html

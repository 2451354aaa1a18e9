#pragma once

#include "model/network.hpp"

#include <span>

namespace tdmacheck::model {

/// The network in TChecker's format, with the label `bad` reachable exactly if a state that meets `bad` is.
/// What that format cannot say is refused.
std::string write_tchecker(const network& net, const formula& bad, std::span<const std::string> comments);

} // namespace tdmacheck::model

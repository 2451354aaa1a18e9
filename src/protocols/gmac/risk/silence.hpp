#pragma once

#include "protocols/gmac/risk/model.hpp"

namespace tdmacheck::gmac::risk {

/// What a slot has beside its message.
struct silence {
  ticks guard;
  ticks tail;
};

enum class precision : std::uint8_t {
  rough, ///< by the first lower bound, so the answer may be too short
  full,
};

/// The guard and tail with the smallest sum, and then the smallest guard, that give the configuration's
/// acceptable risk if the slot were made to fit them and the leads stayed as they are. Neither is below
/// `least`. Where the model's reach is too short they are half of it, and if more would not help there is
/// nothing.
std::optional<silence> shortest_silence(model& leads, const configuration& config, ticks airtime,
                                        silence least, precision judged, const budget& limits);

} // namespace tdmacheck::gmac::risk

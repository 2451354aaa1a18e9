#pragma once

#include "protocols/tsch/settings/deployment.hpp"

namespace tdmacheck::tsch {

/// The valid values of what is solved for, as whole steps along which safety is monotone.
struct scale {
  /// The step that is safe if any is, and the other end. Either may be the greater.
  std::int64_t safest = 0;
  std::int64_t boldest = 0;
  /// Rounding may make a step bolder than one that is up to so many further from the safest.
  std::int64_t ripple = 0;
  std::function<deployment(std::int64_t step, notes& remarks)> at{};
  /// A step as a number of `unit`.
  std::function<decimal(std::int64_t step)> value_of{};
  std::string unit{};
  /// How long a step lasts, if it is a time.
  std::optional<attoseconds> step_time{};
  /// What the answer means, if its name does not say.
  std::string explanation{};

  [[nodiscard]] std::int64_t direction() const { return boldest < safest ? -1 : 1; }
};

/// Each replaces what `given` says of its own parameter. `net` is that of `given`.
scale period_scale(const settings& given, const std::shared_ptr<const layout>& net);
scale keepalive_scale(const settings& given, const std::shared_ptr<const layout>& net);
scale rx_wait_scale(const settings& given, const std::shared_ptr<const layout>& net);
/// In steps of 10^-places.
scale ppm_scale(const settings& given, const std::shared_ptr<const layout>& net, int places);
/// Over all networks whose nodes keep time as badly as the worst of `net`, which may be null.
scale depth_scale(const settings& given, const std::shared_ptr<const layout>& net);

} // namespace tdmacheck::tsch

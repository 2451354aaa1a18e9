#include "protocols/tsch/settings/exact_time.hpp"

#include "support/text.hpp"
#include "support/units.hpp"

#include <fmt/format.h>

#include <cassert>

namespace tdmacheck::tsch {

attoseconds time_of(const setting& given) {
  const std::optional<decimal> seconds = seconds_of(given);
  if (const std::optional<decimal> bare = parse_decimal(trim(given.text)); bare && bare->digits == 0)
    return 0;
  if (!seconds)
    given.refuse("expected one time with its unit (ns, us, ms or s), such as 940us or 12s");
  const attoseconds time = seconds->in_places(attosecond_places);
  if (time < 0 || time > longest_time)
    given.refuse("{} must be from 0 to {}", given.key, time_text(longest_time, second));
  return time;
}

decimal as_decimal(wide count, int places) {
  for (; places > 0 && count % 10 == 0; --places)
    count /= 10;
  assert(count == static_cast<std::int64_t>(count));
  return {.digits = static_cast<std::int64_t>(count), .places = places};
}

std::string time_text(wide count, wide scale) {
  if (count < 0)
    return "-" + time_text(-count, scale);
  wide unit = scale / 1'000'000;
  const char* name = "us";
  if (count >= scale) {
    unit = scale;
    name = "s";
  } else if (count >= scale / 100) {
    unit = scale / 1'000;
    name = "ms";
  }
  // The leading 1 keeps the fraction's zeros.
  std::string fraction = fmt::format("{}", unit + count % unit).substr(1);
  fraction.erase(fraction.find_last_not_of('0') + 1);
  if (!fraction.empty())
    fraction.insert(0, 1, '.');
  return fmt::format("{}{} {}", count / unit, fraction, name);
}

} // namespace tdmacheck::tsch

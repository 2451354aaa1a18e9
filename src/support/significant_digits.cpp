#include "support/significant_digits.hpp"

#include <fmt/format.h>

#include <cassert>
#include <cmath>

namespace tdmacheck {
namespace {

double nearest(double number, int digits) { return std::stod(fmt::format("{:.{}g}", number, digits)); }

double last_digit_of(double number, int digits) {
  return std::pow(10, std::floor(std::log10(number)) + 1 - digits);
}

} // namespace

double rounded_up(double bound, int digits) {
  assert(bound >= 0);
  const double rounded = nearest(bound, digits);
  if (rounded >= bound)
    return rounded;
  return nearest(rounded + last_digit_of(bound, digits), digits);
}

double rounded_down(double bound, int digits) {
  assert(bound >= 0);
  const double rounded = nearest(bound, digits);
  if (rounded <= bound)
    return rounded;
  return nearest(rounded - last_digit_of(bound, digits), digits);
}

} // namespace tdmacheck

#pragma once

namespace tdmacheck {

/// A bound that is not negative, cut to so many significant decimal digits in the direction that keeps it
/// one.
double rounded_up(double bound, int digits);
double rounded_down(double bound, int digits);

} // namespace tdmacheck

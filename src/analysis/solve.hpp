#pragma once

#include "analysis/check.hpp"

namespace tdmacheck::analysis {

enum class parameter : std::uint8_t { guard, tail, ppm, frame };

constexpr std::string_view name_of(parameter solved) {
  return std::array{"guard", "tail", "ppm", "frame"}.at(static_cast<std::size_t>(solved));
}

/// One end of a safe range.
struct boundary {
  /// The last value that is proved safe.
  decimal safe;
  /// The nearest value beyond it with a counterexample.
  std::optional<decimal> unsafe{};
  std::optional<tdma::trace> counterexample{};
  /// Nothing lies between the two, or no valid value lies beyond.
  bool exact = true;
};

struct safe_range {
  parameter solved;
  /// At the end that users want: the smallest guard or tail, the largest tolerance or frame.
  tdma::configuration config;
  /// Both or neither.
  std::optional<boundary> smallest{};
  std::optional<boundary> largest{};
  /// With no safe value: a run for the most promising one.
  std::optional<tdma::trace> counterexample{};
  bool exact = true;
  /// Why some value stayed unknown.
  std::string doubt{};
};

/// The settings with a harmless value in place of the one to be solved.
tdma::settings with_placeholder(tdma::settings given, parameter solved);

/// The safe values of one parameter, which docs/method.md shows to be an interval.
safe_range solve(const tdma::configuration& config, parameter solved, const check_options& options,
                 const budget& limits);

} // namespace tdmacheck::analysis

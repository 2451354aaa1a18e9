#pragma once

#include "protocol/definition.hpp"

namespace tdmacheck::protocol {

/// The last distance in [from, to] that passes, given that `from` does. It gallops, to stay near what is
/// known, since a check far beyond the boundary may need a long run.
template <class Test>
std::int64_t last_passing(std::int64_t from, std::int64_t to, const Test& passes) {
  for (std::int64_t step = 1; from < to; step = std::min(2 * step, (to - from + 1) / 2)) {
    const std::int64_t next = std::min(from + step, to);
    if (passes(next))
      from = next;
    else
      to = next - 1;
  }
  return from;
}

/// One end of a safe range.
struct boundary {
  /// The last value that is proved safe.
  decimal safe;
  /// The nearest value beyond it with a counterexample.
  std::optional<decimal> unsafe{};
  std::shared_ptr<const counterexample> run{};
  /// Nothing lies between the two, or no valid value lies beyond.
  bool exact = true;
  /// The next value beyond is safe too, but its risk is not acceptable.
  bool ends_by_risk = false;
};

struct safe_range {
  std::string parameter;
  /// At the end that users want, such as the smallest guard or the largest tolerance.
  configuration_ref config;
  /// Both or neither.
  std::optional<boundary> smallest{};
  std::optional<boundary> largest{};
  /// With no safe value: the last one that was found unsafe, and how.
  configuration_ref unsafe_config{};
  finding unsafe_finding{};
  bool exact = true;
  /// Why some value stayed unknown.
  std::string doubt{};
  /// Some values are safe, but none has an acceptable risk. `config` is then the nearest to it.
  bool all_are_too_risky = false;
};

/// Sees each value that a search checks.
using probe_observer = std::function<void(const configuration&, decimal value, verdict)>;

/// The safe values of one parameter that have an acceptable risk, with all others as in `config`.
safe_range find_safe_range(const configuration_ref& config, const monotone_parameter& solved,
                           const check_options& options, const budget& limits,
                           const probe_observer& observe = {});

/// A whole number as one, and nothing as null.
document::value number_of(const std::optional<decimal>& number);
/// Adds the ends of the range, as data.
void add_range(document::result& out, const safe_range& found);
/// The verdict, and the violations just past the ends or, with no safe value, the example.
picture_request picture_of_ends(const safe_range& found);
/// Adds what happens just past each end.
void explain_ends(document::result& out, const safe_range& found);

} // namespace tdmacheck::protocol

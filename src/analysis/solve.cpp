#include "analysis/solve.hpp"

namespace tdmacheck::analysis {
namespace {

/// Searches over whole steps of the parameter, which are 10^-places.
class solver {
public:
  solver(const tdma::configuration& config, parameter solved, int places, const check_options& options,
         const budget& limits)
      : places_(places), options_(options), limits_(limits), result_{solved, config} {
    const tdma::timing& time = config.time;
    switch (solved) {
    case parameter::guard: last_ = time.k0 - time.tail - 2; break;
    case parameter::tail: last_ = time.k0 - time.guard - 2; break;
    case parameter::ppm:
      first_ = 0;
      last_ = static_cast<std::int64_t>(power_of_ten(6 + places)) - 1;
      break;
    case parameter::frame:
      first_ = time.active;
      last_ = std::min(tdma::max_frame, tdma::max_frame_ticks / time.k0);
    }
  }

  safe_range run() && {
    const parameter solved = result_.solved;
    const std::int64_t best = solved == parameter::tail ? last_ : first_;
    const std::optional<std::int64_t> seed =
        solved == parameter::guard ? some_safe_guard() : some_safe(best, best);
    if (!seed) {
      result_.exact = result_.doubt.empty();
      return std::move(result_);
    }
    // Only the guard can be unsafe on both sides.
    const bool wants_small = solved == parameter::guard || solved == parameter::tail;
    result_.smallest = edge(*seed, first_);
    result_.largest = edge(*seed, last_);
    result_.exact = result_.smallest->exact && result_.largest->exact;
    result_.counterexample.reset();
    result_.config = at((wants_small ? result_.smallest : result_.largest)->safe.digits);
    return std::move(result_);
  }

private:
  [[nodiscard]] tdma::configuration at(std::int64_t value) const {
    tdma::configuration config = result_.config;
    tdma::timing& time = config.time;
    if (result_.solved == parameter::ppm)
      tdma::set_tolerance(time, {value, places_});
    else
      (result_.solved == parameter::guard  ? time.guard
       : result_.solved == parameter::tail ? time.tail
                                           : time.frame) = value;
    return config;
  }

  check_result probe(std::int64_t value) {
    if (limits_.progress)
      limits_.progress(fmt::format("trying {} {}", name_of(result_.solved), decimal{value, places_}.text()));
    check_result found = check(at(value), protocol_, options_, limits_);
    if (found.answer == verdict::unknown)
      result_.doubt = found.basis;
    return found;
  }

  std::optional<std::int64_t> some_safe_guard() {
    const lineage::diagnosis bounds = lineage::diagnose(result_.config);
    const std::int64_t hint = bounds.guards.smallest;
    if (!bounds.guards.empty() && probe(hint).answer == verdict::safe)
      return hint;
    return some_safe(first_, last_);
  }

  /// A guard's cause of failure tells on which side to look; without one, both sides are tried.
  std::optional<std::int64_t> some_safe(std::int64_t low, std::int64_t high) {
    if (low > high || (limits_.expired() && !result_.doubt.empty()))
      return std::nullopt;
    const std::int64_t middle = low + (high - low) / 2;
    check_result found = probe(middle);
    if (found.answer == verdict::safe)
      return middle;
    const lineage::guards_affected affected = found.affects;
    if (found.counterexample)
      result_.counterexample = std::exchange(found.counterexample, std::nullopt);
    const std::optional<std::int64_t> below = affected.smaller ? std::nullopt : some_safe(low, middle - 1);
    return below || affected.larger ? below : some_safe(middle + 1, high);
  }

  /// The last distance in [from, to] that passes, given that `from` does. It gallops, to stay near what is
  /// known.
  template <class Test>
  static std::int64_t last_passing(std::int64_t from, std::int64_t to, const Test& passes) {
    for (std::int64_t step = 1; from < to; step = std::min(2 * step, (to - from + 1) / 2)) {
      const std::int64_t next = std::min(from + step, to);
      if (passes(next))
        from = next;
      else
        to = next - 1;
    }
    return from;
  }

  boundary edge(std::int64_t seed, std::int64_t end) {
    const std::int64_t sign = end < seed ? -1 : 1;
    boundary found;
    std::int64_t nearest_unsafe = sign * (end - seed) + 1;
    const auto verdict_at = [&](std::int64_t distance) {
      check_result probed = probe(seed + sign * distance);
      if (probed.answer == verdict::unsafe) {
        nearest_unsafe = distance;
        found.unsafe = {seed + sign * distance, places_};
        found.counterexample = std::move(probed.counterexample);
      }
      return probed.answer;
    };
    const std::int64_t safe =
        last_passing(0, nearest_unsafe - 1, [&](std::int64_t d) { return verdict_at(d) == verdict::safe; });
    if (!limits_.expired())
      last_passing(std::min(safe + 1, nearest_unsafe - 1), nearest_unsafe - 1,
                   [&](std::int64_t d) { return verdict_at(d) != verdict::unsafe; });
    found.safe = {seed + sign * safe, places_};
    found.exact = nearest_unsafe == safe + 1;
    return found;
  }

  int places_;
  const check_options& options_;
  const budget& limits_;
  protocol_model protocol_;
  safe_range result_;
  std::int64_t first_ = 1;
  std::int64_t last_ = 0;
};

} // namespace

tdma::settings with_placeholder(tdma::settings given, parameter solved) {
  tdma::settings replacement;
  replacement.set({std::string(name_of(solved)), solved == parameter::ppm ? "0" : "1"});
  given.override_with(replacement);
  return given;
}

safe_range solve(const tdma::configuration& config, parameter solved, const check_options& options,
                 const budget& limits) {
  // A tolerance is found to 0.01 ppm, or to three digits if that is finer.
  for (int places = solved == parameter::ppm ? 2 : 0;; places += 2) {
    safe_range found = solver(config, solved, places, options, limits).run();
    if (solved != parameter::ppm || !found.largest || found.largest->safe.digits >= 100 || !found.exact ||
        places == 6)
      return found;
  }
}

} // namespace tdmacheck::analysis

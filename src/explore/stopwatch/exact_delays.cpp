#include "explore/stopwatch/exact_delays.hpp"

#include "smt/solver.hpp"

namespace tdmacheck::explore {
namespace {

/// A stopped clock makes a guard bound a sum of delays that are not adjacent, which no zone can express. So
/// the path becomes linear constraints on the moments of its transitions.
class path_encoding {
public:
  explicit path_encoding(std::size_t clocks)
      : now_(context_.real_val(0)), offsets_(clocks + 1, now_), is_running_(clocks + 1, false) {}

  /// What the stay asks, with its first and last moment within the invariant, which is convex.
  z3::expr stay(const leg& l) {
    z3::expr_vector asked(context_);
    asked.push_back(holds(l.invariant));
    z3::expr delay = context_.real_val(0);
    if (l.may_delay) {
      for (zone::clock_id x = 1; x < offsets_.size(); ++x)
        if (const bool runs = !std::ranges::binary_search(l.stopped, x); runs != is_running_[x])
          asked.push_back(switch_rate(x));
      const z3::expr before = std::exchange(now_, fresh_real());
      delay = now_ - before;
      asked.push_back(delay >= 0 && holds(l.invariant));
    }
    delays.push_back(delay);
    return z3::mk_and(asked);
  }

  z3::expr holds(const conjunction& constraints) {
    z3::expr_vector all(context_);
    for (const zone::constraint& c : constraints) {
      const z3::expr difference = value(c.left) - value(c.right);
      const z3::expr limit = context_.real_val(c.limit.value());
      if (c.limit.is_strict())
        all.push_back(difference < limit);
      else
        all.push_back(difference <= limit);
    }
    return z3::mk_and(all);
  }

  void apply(const model::clock_reset& reset) {
    offsets_[reset.clock] = offsets_[reset.source] + context_.real_val(reset.value);
    is_running_[reset.clock] = is_running_[reset.source];
  }

  /// By leg.
  std::vector<z3::expr> delays;

private:
  z3::expr fresh_real() { return context_.constant(context_.int_symbol(names_++), context_.real_sort()); }

  [[nodiscard]] z3::expr value(zone::clock_id x) const {
    if (is_running_[x])
      return offsets_[x] + now_;
    return offsets_[x];
  }

  /// A new variable keeps each constraint short, however often the clock has stopped.
  z3::expr switch_rate(zone::clock_id x) {
    const z3::expr before = value(x);
    offsets_[x] = fresh_real();
    is_running_[x] = !is_running_[x];
    return value(x) == before;
  }

  z3::context& context_ = smt::terms();
  int names_ = 0;
  z3::expr now_;
  /// A clock's value, less the time if it is running.
  std::vector<z3::expr> offsets_;
  std::vector<bool> is_running_;
};

std::int64_t fitting(const z3::expr& whole) {
  constexpr std::int64_t most = 1'000'000'000'000; // The finest scale of a trace's file.
  std::int64_t value = 0;
  if (!whole.is_numeral_i64(value) || value > most)
    throw limit_reached("a run with stopwatches was found, but its delays need too fine a unit of time");
  return value;
}

model::run run_of(const std::vector<leg>& path, const std::vector<z3::expr>& delays,
                  const z3::model& solution) {
  z3::context& context = smt::terms();
  model::run run;
  const auto in_units = [&](const z3::expr& delay) {
    return solution.eval(delay * context.real_val(run.scale), true);
  };
  for (const z3::expr& delay : delays)
    run.scale = fitting((in_units(delay).denominator() * context.int_val(run.scale)).simplify());
  for (std::size_t k = 0; k < path.size(); ++k)
    run.steps.push_back({.delay = fitting(in_units(delays[k])), .edges = path[k].participants});
  return run;
}

} // namespace

timing exact_delays(const std::vector<leg>& path, std::size_t clocks, const budget& limits) {
  z3::context& context = smt::terms();
  path_encoding encoding(clocks);
  smt::solver solver({});
  // One assumption for each stay with the guard that leads into it, so that a core tells how far a run gets.
  std::vector<z3::expr> assumed;
  const auto assume = [&](const z3::expr& asked) {
    assumed.push_back(context.bool_const(fmt::format("leg{}", assumed.size()).c_str()));
    solver.add(z3::implies(assumed.back(), asked));
  };
  z3::expr guard = context.bool_val(true);
  for (const leg& l : path) {
    assume(guard && encoding.stay(l));
    guard = encoding.holds(l.guard);
    for (const model::clock_reset& reset : l.resets)
      encoding.apply(reset);
  }
  assume(guard);

  const z3::check_result answer = solver.check(limits, assumed);
  if (answer == z3::unknown)
    throw limit_reached("Z3 could not solve the delays of a path with stopwatches");
  if (answer == z3::unsat)
    return {.impossible_leg = std::ranges::max(solver.core())};
  return {.run = run_of(path, encoding.delays, solver.model())};
}

} // namespace tdmacheck::explore

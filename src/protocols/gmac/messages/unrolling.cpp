#include "protocols/gmac/messages/race.hpp"

#include "smt/solver.hpp"

#include <fmt/format.h>

#include <unordered_map>

namespace tdmacheck::gmac::lineage {
namespace {

/// A time, with limits that every finish keeps.
struct moment {
  z3::expr value;
  wide earliest;
  wide latest;
};

/// A race as difference constraints, and for each pause between two legs of a node the condition that whole
/// ticks fill it. A node's first leg is free: before the fork its clock has had all the time to get anywhere.
/// Only perfect clocks cannot shift, so they all tick together.
class encoder {
public:
  encoder(const race& r, const timing& time) : time_(time) {
    // No leg wins back time that its lineage has lost against the extreme, so none can lose more than this.
    wide slack = 0;
    for (const race::leg& each : r.legs)
      slack += each.fast ? -extreme(each) : extreme(each);

    const moment origin{number(0), 0, 0};
    if (r.origin)
      last_tick_.emplace(r.origin->sender, origin);
    if (!r.origin || time.of(r.origin->sender).is_perfect())
      perfect_tick_ = origin;
    moment fast{origin.value, 0, slack};
    moment slow{origin.value, -slack, 0};
    for (const race::leg& each : r.legs) {
      moment& lineage = each.fast ? fast : slow;
      lineage = add_leg(each, lineage);
    }
    solver.add(fast.value <= slow.value);
  }

  finish times() const {
    const z3::model model = solver.model();
    const auto value = [&](const z3::expr& e) {
      std::int64_t result = 0;
      return model.eval(e, true).is_numeral_i64(result) ? result
                                                        : throw limit_reached("a trace's times pass 64 bits");
    };
    finish result;
    for (const auto& [heard, before, after, end] : legs_)
      result.push_back({value(heard), value(before), value(after), value(end)});
    return result;
  }

  static constexpr unsigned effort = 200'000'000;
  smt::solver solver{{.effort = effort}};

private:
  [[nodiscard]] wide extreme(const race::leg& leg) const {
    const periods clock = time_.of(leg.node);
    if (!leg.fast)
      return wide{leg.count} * clock.max;
    return wide{leg.own ? leg.count : leg.count - 1} * clock.min;
  }

  /// Returns its end.
  moment add_leg(const race::leg& leg, const moment& heard) {
    const periods clock = time_.of(leg.node);
    const moment before{leg.own ? heard.value : fresh(), heard.earliest - clock.max, heard.latest};
    const z3::expr after = fresh();
    moment end{fresh(), heard.earliest + extreme(leg), heard.latest + extreme(leg)};
    solver.add(before.value <= heard.value && heard.value <= after);
    solver.add(within(after - before.value, clock.min, clock.max));
    solver.add(within(end.value - after, wide{leg.count - 1} * clock.min, wide{leg.count - 1} * clock.max));
    solver.add(within(end.value, end.earliest, end.latest));
    if (!leg.own)
      tie_to_earlier_ticks(leg.node, before);
    legs_.push_back({heard.value, before.value, after, end.value});
    last_tick_.insert_or_assign(leg.node, end);
    return end;
  }

  void tie_to_earlier_ticks(node_id node, const moment& tick) {
    const periods clock = time_.of(node);
    if (const auto since = last_tick_.find(node); since != last_tick_.end()) {
      fill_with_ticks(since->second, tick, clock);
    } else if (clock.is_perfect() && perfect_tick_) {
      const moment& known = *perfect_tick_;
      const wide back = ceil_div(known.latest - tick.earliest, clock.max) * clock.max;
      fill_with_ticks({known.value - number(back), known.earliest - back, known.latest - back}, tick, clock);
    } else if (clock.is_perfect()) {
      perfect_tick_ = tick;
    }
  }

  z3::expr number(wide value) { return context_.int_val(fmt::to_string(value).c_str()); }
  z3::expr fresh() { return context_.constant(context_.int_symbol(variables_++), context_.int_sort()); }
  z3::expr within(const z3::expr& e, wide low, wide high) { return number(low) <= e && e <= number(high); }

  /// n ticks take from n*min to n*max, so the pause must avoid the holes between n*max and (n+1)*min. Listing
  /// the few within reach keeps the problem in difference logic, where an integer count would not.
  void fill_with_ticks(const moment& from, const moment& to, periods clock) {
    const auto [min, max] = clock;
    const z3::expr pause = to.value - from.value;
    solver.add(pause >= 0);
    const wide first = std::max<wide>(floor_div(to.earliest - from.latest, min), 0);
    wide last = floor_div(to.latest - from.earliest, max);
    if (max > min)
      last = std::min(last, wide{min / (max - min)});
    constexpr wide most_listed = 256;
    if (last - first > most_listed) {
      const z3::expr count = fresh();
      solver.add(count * number(min) <= pause && pause <= count * number(max));
      return;
    }
    for (wide n = first; n <= last; ++n)
      solver.add(pause <= number(n * max) || pause >= number((n + 1) * min));
  }

  z3::context& context_ = smt::terms();
  const timing& time_;
  std::unordered_map<node_id, moment> last_tick_;
  /// Some tick of the perfect clocks, once one is known.
  std::optional<moment> perfect_tick_;
  int variables_ = 0;
  std::vector<std::array<z3::expr, 4>> legs_;
};

} // namespace

unrolled unroll(const race& r, const timing& time, const budget& limits) {
  encoder problem(r, time);
  const z3::check_result answer = problem.solver.check(limits);
  return {answer != z3::unknown, answer == z3::sat ? std::optional(problem.times()) : std::nullopt};
}

} // namespace tdmacheck::gmac::lineage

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
class encoder {
public:
  encoder(const race& r, const timing& time) : min_(time.min), max_(time.max) {
    // No leg wins back time that its lineage has lost against the extreme, so none can lose more than this.
    wide slack = 0;
    for (const race::leg& l : r.legs)
      slack += l.fast ? -extreme(l) : extreme(l);

    const moment origin{number(0), 0, 0};
    std::unordered_map<node_id, moment> last_tick{{r.origin.value().sender, origin}};
    moment fast{origin.value, 0, slack};
    moment slow{origin.value, -slack, 0};
    for (const race::leg& l : r.legs) {
      moment& heard = l.fast ? fast : slow;
      const z3::expr before = l.own ? heard.value : fresh();
      const z3::expr after = fresh();
      const moment end{fresh(), heard.earliest + extreme(l), heard.latest + extreme(l)};
      solver.add(before <= heard.value && heard.value <= after);
      solver.add(within(after - before, min_, max_));
      solver.add(within(end.value - after, (l.count - 1) * min_, (l.count - 1) * max_));
      solver.add(within(end.value, end.earliest, end.latest));
      if (const auto since = last_tick.find(l.node); !l.own && since != last_tick.end())
        fill_with_ticks(since->second, {before, heard.earliest - max_, heard.latest});
      legs_.push_back({heard.value, before, after, end.value});
      last_tick.insert_or_assign(l.node, end);
      heard = end;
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
  [[nodiscard]] wide extreme(const race::leg& l) const {
    return l.fast ? (l.count - (l.own ? 0 : 1)) * min_ : l.count * max_;
  }
  z3::expr number(wide value) { return context_.int_val(fmt::to_string(value).c_str()); }
  z3::expr fresh() { return context_.constant(context_.int_symbol(variables_++), context_.int_sort()); }
  z3::expr within(const z3::expr& e, wide low, wide high) { return number(low) <= e && e <= number(high); }

  /// n ticks take from n*min to n*max, so the pause must avoid the holes between n*max and (n+1)*min. Listing
  /// the few within reach keeps the problem in difference logic, where an integer count would not.
  void fill_with_ticks(const moment& from, const moment& to) {
    const z3::expr pause = to.value - from.value;
    solver.add(pause >= 0);
    const wide first = std::max<wide>(floor_div(to.earliest - from.latest, min_), 0);
    wide last = floor_div(to.latest - from.earliest, max_);
    if (max_ > min_)
      last = std::min(last, min_ / (max_ - min_));
    constexpr wide most_listed = 256;
    if (last - first > most_listed) {
      const z3::expr count = fresh();
      solver.add(count * number(min_) <= pause && pause <= count * number(max_));
      return;
    }
    for (wide n = first; n <= last; ++n)
      solver.add(pause <= number(n * max_) || pause >= number((n + 1) * min_));
  }

  z3::context& context_ = smt::terms();
  wide min_;
  wide max_;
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

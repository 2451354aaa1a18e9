// A stage of a race is a stretch of both lineages whose nodes appear nowhere else in it. Their clocks are
// free until then, so all that one stage passes to the next is the fast lineage's lead.
#include "protocols/gmac/messages/race.hpp"

#include <boost/graph/bellman_ford_shortest_paths.hpp>
#include <boost/graph/edge_list.hpp>
#include <boost/property_map/function_property_map.hpp>
#include <tsl/robin_map.h>

#include <algorithm>
#include <cassert>
#include <map>

namespace tdmacheck::gmac::lineage {
namespace {

/// Places among the race's legs, in order.
using stage = std::vector<std::size_t>;

/// As short as they can be. The origin is a tick of its sender, so all of that node's legs are in the first.
std::vector<stage> stages_of(const race& r) {
  using leg_counts = std::array<std::size_t, 2>;
  std::array<std::vector<std::size_t>, 2> lineages;
  // For each node, the legs of each lineage up to its last one there.
  tsl::robin_map<node_id, leg_counts> reach;
  for (std::size_t k = 0; k < r.legs.size(); ++k) {
    const std::size_t side = r.legs[k].fast ? 0 : 1;
    lineages[side].push_back(k);
    reach[r.legs[k].node][side] = lineages[side].size();
  }
  leg_counts taken{};
  leg_counts needed{};
  if (r.origin)
    needed = reach[r.origin->sender];
  std::vector<stage> stages;
  while (taken[0] + taken[1] < r.legs.size()) {
    if (needed == taken)
      ++needed[taken[0] < lineages[0].size() ? 0 : 1];
    stage& legs = stages.emplace_back();
    while (taken != needed) {
      const std::size_t side = taken[0] < needed[0] ? 0 : 1;
      legs.push_back(lineages[side][taken[side]++]);
      const leg_counts last = reach[r.legs[legs.back()].node];
      needed = {std::max(needed[0], last[0]), std::max(needed[1], last[1])};
    }
    std::ranges::sort(legs);
  }
  return stages;
}

/// The number of a time within a stage.
using moment = std::size_t;

/// The time `second` is at most so long after the time `first`.
struct difference : std::pair<moment, moment> {
  wide at_most;
};

/// Whether a stage may begin with less lead than the one before it ended with.
enum class handover : std::uint8_t { exact, at_most };

/// The moments of one stage and their limits. Its pauses are those of docs/method.md.
class stage_problem {
public:
  /// The slow lineage comes to the stage `lead` after the fast one.
  stage_problem(const race& r, const stage& legs, const timing& time, wide lead, handover kind,
                bool is_first) {
    limits_.push_back({{fast_start, slow_start}, lead});
    if (kind == handover::exact || is_first)
      limits_.push_back({{slow_start, fast_start}, -lead});
    if (is_first && r.origin)
      last_tick_[r.origin->sender] = fast_start;
    for (const std::size_t k : legs)
      add_leg(r.legs[k], time.of(r.legs[k].node));
  }

  enum class outcome : std::uint8_t { solved, has_no_times, too_hard };

  /// Finds the times that end in the largest lead, by best-first branch and bound. Without the pauses those
  /// are shortest paths, and a pause that no whole ticks fill must become shorter or longer.
  outcome solve() {
    constexpr std::size_t most_work = 2'000'000;
    std::size_t work = 0;
    std::vector<branch> open;
    std::vector<std::vector<difference>> untried{limits_};
    while (true) {
      for (std::vector<difference>& limits : untried) {
        work += moments_ * limits.size();
        if (work > most_work)
          return outcome::too_hard;
        if (std::optional<std::vector<wide>> times = latest_times(limits)) {
          open.push_back(
              {.lead = (*times)[slow_end_], .limits = std::move(limits), .times = std::move(*times)});
          std::ranges::push_heap(open, {}, &branch::promise);
        }
      }
      if (open.empty())
        return outcome::has_no_times;
      std::ranges::pop_heap(open, {}, &branch::promise);
      branch best = std::move(open.back());
      open.pop_back();
      untried = ways_round_a_hole(best);
      if (untried.empty()) {
        times_ = std::move(best.times);
        return outcome::solved;
      }
    }
  }

  /// The rest is for one that is solved.
  [[nodiscard]] wide lead() const { return times_[slow_end_] - times_[fast_end_]; }
  [[nodiscard]] wide fast_length() const { return times_[fast_end_] - times_[fast_start]; }
  /// Of the stage's leg `k`, if the fast lineage comes to the stage at `start`.
  [[nodiscard]] leg_times times_of(std::size_t k, wide start) const {
    const auto at = [&](moment which) { return start + times_[which] - times_[fast_start]; };
    const leg_moments& leg = legs_[k];
    return {.heard = at(leg.heard), .before = at(leg.before), .after = at(leg.after), .end = at(leg.end)};
  }

private:
  static constexpr moment fast_start = 0;
  static constexpr moment slow_start = 1;

  struct leg_moments {
    moment heard;
    moment before;
    moment after;
    moment end;
  };
  struct pause {
    moment from;
    moment to;
    periods clock;
  };
  struct branch {
    wide lead;
    std::vector<difference> limits;
    std::vector<wide> times;

    /// Among equal leads, the one with more holes behind it is nearer to a solution.
    [[nodiscard]] std::pair<wide, std::size_t> promise() const { return {lead, limits.size()}; }
  };

  void keep_apart(moment from, moment to, wide least, wide most) {
    limits_.push_back({{from, to}, most});
    limits_.push_back({{to, from}, -least});
  }

  void add_leg(const race::leg& leg, periods clock) {
    moment& lineage = leg.fast ? fast_end_ : slow_end_;
    leg_moments own{.heard = lineage, .before = lineage, .after = moments_++, .end = moments_++};
    if (!leg.own) {
      own.before = moments_++;
      keep_apart(own.before, own.heard, 0, clock.max);
      keep_apart(own.heard, own.after, 0, clock.max);
      if (const auto since = last_tick_.find(leg.node); since != last_tick_.end()) {
        limits_.push_back({{own.before, since->second}, 0});
        pauses_.push_back({.from = since->second, .to = own.before, .clock = clock});
      }
    }
    keep_apart(own.before, own.after, clock.min, clock.max);
    keep_apart(own.after, own.end, wide{leg.count - 1} * clock.min, wide{leg.count - 1} * clock.max);
    legs_.push_back(own);
    last_tick_[leg.node] = own.end;
    lineage = own.end;
  }

  /// Each as late as the limits allow, if the fast lineage ends at 0. Nothing if they contradict each other.
  [[nodiscard]] std::optional<std::vector<wide>> latest_times(const std::vector<difference>& limits) const {
    constexpr wide unreached = wide{1} << 124U;
    using graph = boost::edge_list<std::vector<difference>::const_iterator>;
    const auto length = boost::make_function_property_map<graph::edge_descriptor>(
        [&](graph::edge_descriptor edge) { return limits[static_cast<std::size_t>(edge)].at_most; });
    std::vector<wide> times(moments_, unreached);
    times[fast_end_] = 0;
    graph edges(limits.begin(), limits.end());
    if (!boost::bellman_ford_shortest_paths(edges, moments_, length, boost::dummy_property_map(),
                                            times.data(), std::plus<>(), std::less<>(),
                                            boost::default_bellman_visitor()))
      return std::nullopt;
    return times;
  }

  /// n ticks take from n*min to n*max. None if the times put no pause between n*max and (n+1)*min.
  [[nodiscard]] std::vector<std::vector<difference>> ways_round_a_hole(const branch& tried) const {
    for (const auto& [from, to, clock] : pauses_) {
      const wide length = tried.times[to] - tried.times[from];
      assert(length >= 0);
      const wide count = length / clock.min;
      if (length <= count * clock.max)
        continue;
      std::vector<std::vector<difference>> ways(2, tried.limits);
      ways[0].push_back({{from, to}, count * clock.max});
      ways[1].push_back({{to, from}, -(count + 1) * clock.min});
      return ways;
    }
    return {};
  }

  std::size_t moments_ = 2;
  moment fast_end_ = fast_start;
  moment slow_end_ = slow_start;
  std::map<node_id, moment> last_tick_;
  std::vector<difference> limits_;
  std::vector<pause> pauses_;
  std::vector<leg_moments> legs_;
  std::vector<wide> times_;
};

/// Takes the largest lead through each stage. It gives times if the last lead is not negative. They are a
/// finish if the handover is exact, and if it is not, no finish has a larger lead after any stage.
unrolled run_through(const race& r, std::span<const stage> stages, const timing& time, handover kind) {
  finish times(r.legs.size());
  wide start = 0;
  wide lead = 0;
  for (const stage& legs : stages) {
    stage_problem problem(r, legs, time, lead, kind, &legs == stages.data());
    if (const auto found = problem.solve(); found != stage_problem::outcome::solved)
      return {.decided = found == stage_problem::outcome::has_no_times, .found = std::nullopt};
    for (std::size_t k = 0; k < legs.size(); ++k)
      times[legs[k]] = problem.times_of(k, start);
    start += problem.fast_length();
    lead = problem.lead();
  }
  if (lead < 0)
    return {.decided = true, .found = std::nullopt};
  return {.decided = true, .found = std::move(times)};
}

} // namespace

unrolled unroll_in_stages(const race& r, const timing& time) {
  const auto is_perfect = [&](const race::leg& leg) { return time.of(leg.node).is_perfect(); };
  if (std::ranges::any_of(r.legs, is_perfect)) // They all tick together, across the stages.
    return {.decided = false, .found = std::nullopt};
  const std::vector<stage> stages = stages_of(r);
  if (unrolled bound = run_through(r, stages, time, handover::at_most); !bound.found)
    return bound;
  unrolled reached = run_through(r, stages, time, handover::exact);
  reached.decided = reached.found.has_value();
  return reached;
}

} // namespace tdmacheck::gmac::lineage

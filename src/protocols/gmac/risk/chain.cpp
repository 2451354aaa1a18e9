#include "protocols/gmac/risk/chain.hpp"

#include "protocols/gmac/messages/position_map.hpp"

#include <cassert>
#include <deque>
#include <map>
#include <ranges>

namespace tdmacheck::gmac::risk {
namespace {

using lineage::move;
using lineage::position;
using lineage::token;
using state_id = chain::state_id;

/// They take 32 bytes each, and twice that while the chain is put in order.
constexpr std::size_t most_transitions = 10'000'000;

/// What a slot adds to the lead, whichever nodes the tokens stand on.
wide common_gain(const timing& time) {
  if (!time.mixed)
    return wide{time.k0} * (time.max - time.min);
  const duration slowest_fast = std::ranges::max(*time.mixed, {}, &periods::min).min;
  const duration fastest_slow = std::ranges::min(*time.mixed, {}, &periods::max).max;
  assert(slowest_fast <= fastest_slow);
  return wide{time.k0} * (fastest_slow - slowest_fast);
}

// A network has a state for every pair of nodes, but walks seldom come to nodes that are far apart. So one
// walk from each opening is pushed through the chain, and a state gets its transitions only once enough has
// arrived there. "Enough" is lowered until little is left waiting.
class chain_builder {
public:
  chain_builder(const configuration& config, const budget& limits)
      : receptions_(config), rules_(receptions_, config.time), slot_gain_(common_gain(config.time)),
        last_slot_(config.net->highest_slot), limits_(limits), states_(chain::first_position) {
    odds_.reserve(receptions_.size());
    for (lineage::reception_id id = 0; id < receptions_.size(); ++id) {
      const lineage::reception& about = receptions_[id];
      if (about.is_own()) {
        odds_.push_back({.lost = 1, .heard = 0});
        continue;
      }
      odds_.push_back(odds_of(config.graph(), {about.sender, about.listener}, config.loss));
      links_.push_back({.about = about,
                        .odds = odds_.back(),
                        .openings = {open(id, lineage::of_sender), open(id, lineage::of_listener)}});
    }
  }

  chain build(double negligible) && {
    constexpr double first_threshold = 1e-3;
    constexpr double lowering = 1e-2;
    // Where the network splits, some walks never end.
    constexpr int most_frames_a_round = 40;
    const double last_threshold = negligible / static_cast<double>(most_transitions);
    least_probability_ = last_threshold * lowering;
    double threshold = first_threshold;
    while (true) {
      for (int frames = 0; frames < most_frames_a_round; ++frames)
        if (!push_through_a_frame(threshold))
          break;
      if (is_full() || threshold <= last_threshold || waiting_walks() <= negligible)
        break;
      threshold *= lowering;
    }
    return in_order(std::min(threshold, negligible / static_cast<double>(transitions_.size() + 1)));
  }

private:
  struct state {
    position at{};
    std::uint8_t fast = 0;
    std::uint32_t first = 0;
    /// 0 until it has its transitions.
    std::uint32_t count = 0;
    double waiting = 0;
    double passed = 0;
  };

  [[nodiscard]] bool is_full() const { return transitions_.size() >= most_transitions; }

  state_id state_of(position at, token fast) {
    // Chance has no budget of losses, so the rules must always allow both tokens one.
    at.losses_left = 2;
    at.has_idled = false;
    const bool fast_leads = at.leader == fast;
    const auto [entry, is_new] =
        numbers_[fast_leads ? 1 : 0].try_emplace(at.key(), static_cast<state_id>(states_.size()));
    if (is_new) {
      states_.push_back({.at = at, .fast = static_cast<std::uint8_t>(fast)});
      by_slot_[rules_.slot_of(at)].push_back(entry->second);
    }
    return entry->second;
  }

  /// The common drift from the last used slot back to a position.
  [[nodiscard]] wide head_start(const position& at) const {
    return slot_gain_ * (last_slot_ - rules_.slot_of(at));
  }

  chain::opening open(lineage::reception_id about, token fast) {
    const move step = rules_.opening(about, 0);
    const state_id first = state_of(step.next, fast);
    states_[first].waiting += 1;
    return {.to = first, .gain = step.gain[fast] - head_start(step.next)};
  }

  [[nodiscard]] double probability_of(const position& from, const move& step) const {
    double probability = 1;
    for (const token which : lineage::both_tokens) {
      if (step.does[which] == move::action::hears)
        probability *= odds_[from.awaits[which]].heard;
      else if (step.does[which] == move::action::misses)
        probability *= odds_[from.awaits[which]].lost;
    }
    return probability;
  }

  /// Follows the tokens for as long as both stay, within the frame.
  void add_transitions(state& from) {
    from.first = static_cast<std::uint32_t>(transitions_.size());
    position now = from.at;
    wide gain = head_start(now);
    double staying = 1;
    while (staying >= least_probability_) {
      moves_.clear();
      rules_.add_moves(now, moves_);
      const position before = now;
      const wide gain_before = gain;
      const double reached = std::exchange(staying, 0);
      for (const move& step : moves_) {
        const double probability = reached * probability_of(before, step);
        if (probability == 0)
          continue;
        const wide total = gain_before + step.gain[from.fast];
        const bool both_stay = std::ranges::count(step.does, move::action::hears) == 0;
        if (step.ends == move::result::meets) {
          transitions_.push_back({.gain = total, .probability = probability, .to = chain::fork});
        } else if (both_stay && step.slots <= rules_.slot_of(before)) {
          now = step.next;
          now.losses_left = before.losses_left;
          gain = total;
          staying = probability;
        } else {
          transitions_.push_back({.gain = total - head_start(step.next),
                                  .probability = probability,
                                  .to = state_of(step.next, from.fast)});
        }
      }
    }
    if (staying > 0)
      transitions_.push_back({.gain = 0, .probability = staying, .to = chain::pruned});
    from.count = static_cast<std::uint32_t>(transitions_.size()) - from.first;
  }

  /// Whether anything moved.
  bool push_through_a_frame(double threshold) {
    bool has_moved = false;
    for (auto each = by_slot_.rbegin(); each != by_slot_.rend(); ++each) {
      limits_.check_time();
      const std::vector<state_id>& in_slot = each->second;
      // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
      for (std::size_t k = 0; k < in_slot.size(); ++k) {
        state& from = states_[in_slot[k]];
        if (from.waiting < threshold || (from.count == 0 && is_full()))
          continue;
        if (from.count == 0)
          add_transitions(from);
        const double walks = std::exchange(from.waiting, 0);
        from.passed += walks;
        for (const chain::transition& step : transitions_of(from))
          states_[step.to].waiting += walks * step.probability;
        has_moved = true;
      }
    }
    limits_.check();
    return has_moved;
  }

  [[nodiscard]] std::span<const chain::transition> transitions_of(const state& from) const {
    return std::span(transitions_).subspan(from.first, from.count);
  }

  [[nodiscard]] double waiting_walks() const {
    double sum = 0;
    for (const state& each : states_ | std::views::drop(chain::first_position))
      sum += each.waiting;
    return sum;
  }

  /// Numbers the states by their slots, and prunes the transitions that fewer than `threshold` walks take.
  chain in_order(double threshold) {
    numbers_ = {};
    std::vector<state_id> order;
    std::vector<state_id> renumbered(states_.size(), chain::pruned);
    renumbered[chain::fork] = chain::fork;
    chain result{.links = std::move(links_),
                 .transitions = {},
                 .first_transition = std::vector<std::size_t>(chain::first_position + 1, 0),
                 .frame_gain = slot_gain_ * receptions_.frame(),
                 .pruned_walks = states_[chain::pruned].waiting};
    for (const std::vector<state_id>& in_slot : by_slot_ | std::views::values)
      for (const state_id id : in_slot) {
        if (states_[id].count == 0) {
          result.pruned_walks += states_[id].waiting;
          continue;
        }
        renumbered[id] = chain::first_position + static_cast<state_id>(order.size());
        order.push_back(id);
      }
    result.transitions.reserve(transitions_.size());
    for (const state_id id : order) {
      const state& from = states_[id];
      double pruned = 0;
      for (chain::transition step : transitions_of(from)) {
        step.to = renumbered[step.to];
        const double walks = (from.passed + from.waiting) * step.probability;
        assert(step.gain >= 0 && (step.to < renumbered[id] || step.gain >= result.frame_gain));
        if (step.to != chain::pruned && walks >= threshold) {
          result.transitions.push_back(step);
          continue;
        }
        pruned += step.probability;
        if (step.to != chain::pruned)
          result.pruned_walks += walks;
      }
      if (pruned > 0)
        result.transitions.push_back({.gain = 0, .probability = pruned, .to = chain::pruned});
      result.first_transition.push_back(result.transitions.size());
    }
    for (chain::link& each : result.links)
      for (chain::opening& start : each.openings)
        start.to = renumbered[start.to];
    return result;
  }

  lineage::timetable receptions_;
  lineage::rules rules_;
  wide slot_gain_;
  slot last_slot_;
  const budget& limits_;
  /// By reception.
  std::vector<network::reception_odds> odds_;
  std::vector<chain::link> links_;
  /// Adding one moves no other.
  std::deque<state> states_;
  /// By whether the fast token leads, which a position's key does not tell.
  std::array<lineage::position_map, 2> numbers_;
  std::map<slot, std::vector<state_id>> by_slot_;
  std::vector<chain::transition> transitions_;
  std::vector<move> moves_;
  double least_probability_ = 0;
};

} // namespace

chain chain_of(const configuration& config, double negligible, const budget& limits) {
  return chain_builder(config, limits).build(negligible);
}

} // namespace tdmacheck::gmac::risk

#include "protocols/gmac/derived/inequality.hpp"

#include "smt/solver.hpp"

#include <cassert>
#include <map>

namespace tdmacheck::gmac::derived {
namespace {

using lineage::slip;

constexpr std::array slips_with_a_lead{slip::late, slip::early, slip::lost_tail};

// A lead is linear in a walk's slots and moves, with weights that are never negative. So only the corners of
// the upper right convex hull of all walks can be the worst, and the game finds the corner for any weights.
// Between two corners, the weights that make them equal either give a third or show that there is none.
class hull_search {
public:
  hull_search(const configuration& config, const budget& limits) : config_(config), limits_(limits) {}

  std::optional<std::vector<inequality>> run() {
    // A move outweighs any number of slots here.
    constexpr duration outweighing = duration{1} << 62U;
    const outcome* most_moves = play({.min = outweighing, .max = outweighing + 1});
    if (most_moves == nullptr)
      return std::nullopt;
    for (const slip kind : slips_with_a_lead) {
      const auto worst = most_moves->find(kind);
      if (worst == most_moves->end())
        continue;
      const inequality first{.kind = kind,
                             .walk = {.slots = static_cast<slot>(worst->second.lead % outweighing),
                                      .moves = static_cast<std::int64_t>(worst->second.lead / outweighing)},
                             .links = worst->second.links};
      above_all_moves_ = first.walk.moves + 1;
      const inequality last = corner(kind, 1, 0);
      found_.push_back(first);
      if (last.walk == first.walk)
        continue;
      add_corners_between(first, last);
      found_.push_back(last);
    }
    found_.push_back({.kind = slip::tail, .walk = {}});
    return std::move(found_);
  }

private:
  struct worst_links {
    wide lead = -1;
    std::vector<arc> links;
  };
  using outcome = std::map<slip, worst_links>;

  /// With slots of one tick. Null if the network can split.
  const outcome* play(periods clock) {
    if (const auto known = played_.find({clock.min, clock.max}); known != played_.end())
      return &known->second;
    const timing time{.frame = config_.time.frame,
                      .active = config_.time.active,
                      .k0 = 1,
                      .min = clock.min,
                      .max = clock.max};
    lineage::game game(config_.graph(), config_.net->receptions(), time, limits_);
    outcome worst;
    bool is_bounded = true;
    for_each_bound(game, config_.faults, [&](const lineage::link_bounds& link) {
      is_bounded = link.before_message.is_bounded;
      if (!is_bounded)
        return false;
      for (const slip kind : slips_with_a_lead)
        if (const std::optional<wide> lead = link.lead_for(kind))
          note(worst[kind], *lead, {.sender = link.about.sender, .listener = link.about.listener});
      return true;
    });
    if (!is_bounded)
      return nullptr;
    for (auto& [kind, each] : worst) { // A link comes once for each failure that bears on it.
      std::ranges::sort(each.links);
      each.links.erase(std::unique(each.links.begin(), each.links.end()), each.links.end());
    }
    return &(played_[{clock.min, clock.max}] = std::move(worst));
  }

  static void note(worst_links& worst, wide lead, arc link) {
    if (lead > worst.lead)
      worst = {.lead = lead, .links = {}};
    if (lead == worst.lead)
      worst.links.push_back(link);
  }

  /// The weighted sum is the lead's high digit, and the moves its low one.
  inequality corner(slip kind, std::int64_t per_slot, slot per_move) {
    assert(per_slot > 0 && per_move >= 0);
    const wide min = wide{per_move} * above_all_moves_ + 1;
    const wide max = min + wide{per_slot} * above_all_moves_;
    if (max > INT64_MAX)
      throw limit_reached("the walks of this network are too long to derive its constraints");
    const worst_links& worst =
        play({.min = static_cast<duration>(min), .max = static_cast<duration>(max)})->at(kind);
    const auto moves = static_cast<std::int64_t>(worst.lead % above_all_moves_);
    const auto slots = static_cast<slot>((worst.lead / above_all_moves_ - wide{per_move} * moves) / per_slot);
    return {.kind = kind, .walk = {.slots = slots, .moves = moves}, .links = worst.links};
  }

  void add_corners_between(const inequality& more_moves, const inequality& more_slots) {
    const std::int64_t per_slot = more_moves.walk.moves - more_slots.walk.moves;
    const slot per_move = more_slots.walk.slots - more_moves.walk.slots;
    const inequality between = corner(more_moves.kind, per_slot, per_move);
    if (between.walk == more_moves.walk) // Among equals it has the most moves.
      return;
    add_corners_between(more_moves, between);
    found_.push_back(between);
    add_corners_between(between, more_slots);
  }

  const configuration& config_;
  const budget& limits_;
  std::int64_t above_all_moves_ = 1;
  /// By min and max.
  std::map<std::pair<duration, duration>, outcome> played_;
  std::vector<inequality> found_;
};

/// "min" for 1, and "3*min".
std::string multiple(std::int64_t count, std::string_view term) {
  if (count == 1)
    return std::string(term);
  return fmt::format("{}*{}", count, term);
}

} // namespace

std::optional<std::vector<inequality>> inequalities_of(const configuration& config, const budget& limits) {
  return hull_search(config, limits).run();
}

// What follows over the reals follows over the integers. Only the ratio of max to min matters.
void drop_implied(std::vector<inequality>& all, const budget& limits) {
  constexpr unsigned effort = 2'000'000;
  z3::context& terms = smt::terms();
  const parameters<z3::expr> free{.k0 = terms.real_const("k0"),
                                  .g = terms.real_const("g"),
                                  .t = terms.real_const("t"),
                                  .min = terms.real_val(1),
                                  .max = terms.real_const("max")};
  const auto holds = [&](const inequality& each) {
    const auto [left, right] =
        free.sides(each.kind, terms.real_val(each.walk.slots), terms.real_val(each.walk.moves));
    return left < right;
  };
  for (std::size_t k = all.size(); k-- > 0;) {
    smt::solver others({.effort = effort});
    others.add(free.min <= free.max && free.g >= 1 && free.t >= 1 &&
               free.g + free.t + static_cast<int>(shortest_message) <= free.k0);
    for (std::size_t other = 0; other < all.size(); ++other)
      others.add(other == k ? !holds(all[other]) : holds(all[other]));
    if (others.check(limits) == z3::unsat)
      all.erase(all.begin() + static_cast<std::ptrdiff_t>(k));
  }
}

std::string formula_of(const inequality& bound) {
  std::string lead = multiple(bound.walk.slots, "k0*(max - min)");
  if (bound.walk.moves > 0)
    lead += " + " + multiple(bound.walk.moves, "min");
  switch (bound.kind) {
  case slip::late: return lead + " < g*max";
  case slip::early: return lead + " < (k0 - g - 1)*min";
  case slip::tail: return "(k0 - g - t)*max < (k0 - g - 1)*min";
  case slip::lost_tail: break;
  }
  return lead + " + (k0 - g - t)*max < (k0 - g)*min";
}

} // namespace tdmacheck::gmac::derived

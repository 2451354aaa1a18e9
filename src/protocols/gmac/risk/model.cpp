#include "protocols/gmac/risk/model.hpp"

#include "support/significant_digits.hpp"

#include <cassert>
#include <cfloat>
#include <cmath>
#include <future>
#include <numeric>

namespace tdmacheck::gmac::risk {
namespace {

using lineage::slip;
using parts = std::array<double, lineage::all_slips.size()>;

constexpr std::array negligible_at_depth{1e-8, 1e-14, 1e-24};

/// The probability that each slip fails its bound at one message of one link.
parts parts_of(const chain& walks, std::size_t index, const tails& known, const timing& time) {
  const chain::link& link = walks.links[index];
  parts found{};
  for (const slip kind : lineage::all_slips) {
    const wide lead = least_failing_lead(kind, link.about, time, time.guard);
    const lineage::token fast = fast_token(kind);
    double& part = found.at(static_cast<std::size_t>(kind));
    if (kind == slip::tail) { // Hearing the message makes the listener forget its lead.
      part = lead <= 0 ? link.odds.heard : 0;
      continue;
    }
    part = known.at_least(link.openings.at(fast), index, fast, lead);
    if (kind == slip::lost_tail)
      part *= link.odds.lost;
  }
  return found;
}

double sum_of(const parts& each) { return std::accumulate(each.begin(), each.end(), 0.0); }

/// At first a tick has four cells, or a frame's drift has 32 if that is coarser.
double first_cells_a_tick(const timing& time) {
  constexpr double cells_a_tick = 4;
  constexpr double cells_a_frame = 32;
  const double drift =
      static_cast<double>(wide{time.frame} * time.k0 * (time.max - time.min)) / static_cast<double>(time.min);
  if (drift * cells_a_tick <= cells_a_frame)
    return cells_a_tick;
  return cells_a_frame / drift;
}

struct extremes {
  double least = 0;
  double most = 0;
};

/// Each part only rises or only falls with the guard, so its extremes are at the ends.
extremes sums_between(const chain& walks, const tails& known, const timing& first, const timing& last) {
  extremes sums;
  for (std::size_t index = 0; index < walks.links.size(); ++index) {
    parts least = parts_of(walks, index, known, first);
    parts most = least;
    if (last.guard != first.guard)
      most = parts_of(walks, index, known, last);
    for (std::size_t kind = 0; kind < least.size(); ++kind)
      if (least.at(kind) > most.at(kind))
        std::swap(least.at(kind), most.at(kind));
    sums.least += sum_of(least);
    sums.most += sum_of(most);
  }
  return sums;
}

bracket rounded_outward(bracket sum, const chain& walks) {
  const auto can_lose = [](const chain::link& each) { return each.odds.lost > 0; };
  if (std::ranges::any_of(walks.links, can_lose)) // A probability may have been too small for a double.
    sum.high = std::max<double>(sum.high, FLT_MIN);
  constexpr int digits = 4;
  return {.low = rounded_down(sum.low * outward(side::lower), digits),
          .high = rounded_up(sum.high * outward(side::upper), digits)};
}

} // namespace

bracket estimate::risk_at(const timing& time) const { return risks_between(time, time).first; }

std::pair<bracket, bracket> estimate::risks_between(const timing& first, const timing& last) const {
  assert(first.guard <= last.guard && first.k0 == last.k0 && first.tail == last.tail);
  const extremes low = sums_between(*walks, lower, first, last);
  const extremes high = sums_between(*walks, upper, first, last);
  return {rounded_outward({.low = low.least, .high = high.least}, *walks),
          rounded_outward({.low = low.most, .high = high.most}, *walks)};
}

std::vector<link_risk> estimate::links_at(const timing& time) const {
  std::vector<link_risk> all;
  for (std::size_t index = 0; index < walks->links.size(); ++index) {
    const chain::link& link = walks->links[index];
    const parts found = parts_of(*walks, index, upper, time);
    all.push_back({.ends = {.sender = link.about.sender, .listener = link.about.listener},
                   .delivery_ratio = link.odds.heard,
                   .parts = found,
                   .total = sum_of(found)});
  }
  return all;
}

ticks model::reach() const {
  constexpr ticks beyond_a_short_slot = 500;
  return 2 * config_.time.k0 + beyond_a_short_slot;
}

std::shared_ptr<const estimate> model::estimate_at(effort spent, const budget& limits) {
  const std::scoped_lock only_one(mutex_);
  if (const auto known = estimates_.find(spent); known != estimates_.end())
    return known->second;
  const double negligible = negligible_at_depth.at(spent.depth);
  std::shared_ptr<const chain>& walks = chains_[spent.depth];
  if (!walks) {
    walks = std::make_shared<const chain>(chain_of(config_, negligible, limits));
    bytes_ += walks->transitions.size() * sizeof(chain::transition);
  }
  const resolution wanted{.cells_a_tick =
                              first_cells_a_tick(config_.time) * static_cast<double>(spent.fineness),
                          .negligible = negligible,
                          .reach = reach()};
  std::future<tails> lower = std::async(limits.threads > 1 ? std::launch::async : std::launch::deferred, [&] {
    return tails(*walks, config_.time, side::lower, wanted, limits);
  });
  tails upper(*walks, config_.time, side::upper, wanted, limits);
  const auto made = std::make_shared<const estimate>(
      estimate{.walks = walks, .lower = lower.get(), .upper = std::move(upper)});
  bytes_ += made->lower.bytes() + made->upper.bytes();
  estimates_[spent] = made;
  return made;
}

// Effort is counted and not timed, so that every machine gives the same figures.
std::optional<model::effort> model::after(effort spent, const estimate& made, bracket risk) {
  // Widths are shares of the lower end. A bracket that is fair is not worth a wait.
  constexpr double narrow = 0.01;
  constexpr double fair = 0.1;
  constexpr double quick_work = 2.5e9;
  constexpr double most_work = 8e9;
  constexpr double affordable_bytes = 500e6;
  constexpr std::int64_t finest = 4096;
  const double width = risk.high - risk.low;
  if (width <= narrow * risk.low)
    return std::nullopt;
  const double affordable_work = width <= fair * risk.low ? quick_work : most_work;
  const tails& upper = made.upper;
  const auto can_afford = [&](std::int64_t times) {
    return upper.work() * static_cast<double>(times) <= affordable_work &&
           static_cast<double>(upper.peak_bytes()) * static_cast<double>(times) <= affordable_bytes;
  };
  // What is unresolved can be in the bound once for each of three slips.
  const double left_out =
      3 * std::min(upper.unresolved(), negligible_at_depth.at(spent.depth) + 2 * made.walks->pruned_walks);
  const bool is_rounding_to_blame = left_out < width / 2;
  if (!is_rounding_to_blame) {
    constexpr std::int64_t cost_of_depth = 3;
    if (spent.depth + 1 < negligible_at_depth.size() && can_afford(cost_of_depth))
      return effort{.depth = spent.depth + 1, .fineness = spent.fineness};
    return std::nullopt;
  }
  // Finer cells need not reach as deep as the first ones did, if the risk is high.
  constexpr double far_below = 1e-3;
  const std::size_t depth = negligible_at_depth.front() <= far_below * risk.low ? 0 : spent.depth;
  for (const std::int64_t times : {4, 2})
    if (spent.fineness * times <= finest && can_afford(times))
      return effort{.depth = depth, .fineness = spent.fineness * times};
  return std::nullopt;
}

assessment model::assess(const timing& time, const budget& limits) {
  effort spent;
  std::shared_ptr<const estimate> latest = estimate_at(spent, limits);
  assessment best{.risk = latest->risk_at(time), .basis = latest, .estimates = {latest}};
  try {
    while (const std::optional<effort> next = after(spent, *latest, best.risk)) {
      spent = *next;
      latest = estimate_at(spent, limits);
      best.estimates.push_back(latest);
      const bracket risk = latest->risk_at(time);
      if (risk.high <= best.risk.high)
        best.basis = latest;
      best.risk.narrow_to(risk);
    }
  } catch (const limit_reached&) {
    best.was_cut_short = true;
  }
  return best;
}

// It takes the estimates that `assess` takes, until one decides. Guards share them only while their brackets
// are the same.
std::optional<bool> model::meets_between(const timing& first, const timing& last, double acceptable,
                                         const budget& limits) {
  bracket least{.low = 0, .high = INFINITY};
  bracket most = least;
  for (std::optional<effort> spent = effort{}; spent;) {
    const std::shared_ptr<const estimate> latest = estimate_at(*spent, limits);
    const auto [lowest, highest] = latest->risks_between(first, last);
    least.narrow_to(lowest);
    most.narrow_to(highest);
    if (most.high <= acceptable)
      return true;
    if (least.low > acceptable)
      return false;
    if (least != most)
      return std::nullopt;
    spent = after(*spent, *latest, most);
  }
  return false;
}

bool model::meets(const timing& time, double acceptable, const budget& limits) {
  return meets_between(time, time, acceptable, limits).value();
}

bracket model::roughly(const timing& time, const budget& limits) {
  return estimate_at({}, limits)->risk_at(time);
}

bool model::covers(const configuration& other) const {
  const timing& mine = config_.time;
  const timing& theirs = other.time;
  if (config_.net != other.net || config_.loss != other.loss)
    return false;
  if (mine.frame != theirs.frame || mine.k0 != theirs.k0 || mine.of(0) != theirs.of(0))
    return false;
  if (!mine.mixed || !theirs.mixed)
    return mine.mixed == theirs.mixed;
  return *mine.mixed == *theirs.mixed;
}

std::shared_ptr<model> model_cache::model_of(const configuration& config) {
  constexpr std::size_t most_models = 4096;
  constexpr std::size_t most_bytes = 500'000'000;
  const std::scoped_lock only_one(mutex_);
  auto found = std::ranges::find_if(models_, [&](const auto& each) { return each->covers(config); });
  if (found == models_.end())
    found = models_.insert(models_.end(), std::make_shared<model>(config));
  std::rotate(models_.begin(), found, found + 1);
  std::size_t kept = 1;
  for (std::size_t bytes = 0; kept < std::min(models_.size(), most_models); ++kept) {
    bytes += models_[kept]->bytes();
    if (bytes > most_bytes)
      break;
  }
  models_.resize(kept);
  return models_.front();
}

bool model_cache::meets_risk(const configuration& config, const budget& limits) {
  return !config.acceptable_risk || model_of(config)->meets(config.time, *config.acceptable_risk, limits);
}

} // namespace tdmacheck::gmac::risk

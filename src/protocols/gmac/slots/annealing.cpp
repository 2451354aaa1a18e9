#include "protocols/gmac/slots/annealing.hpp"

#include "protocols/gmac/messages/bounds.hpp"
#include "protocols/gmac/slots/colouring.hpp"

#include <algorithm>
#include <cmath>

namespace tdmacheck::gmac::lineage {
namespace {

struct link_fork {
  slot span = 0;
  std::int64_t sender_hops = 0;
  std::int64_t listener_hops = 0;

  [[nodiscard]] bool meets() const { return span != 0; }
};

std::vector<link_fork> forks_of(const timetable& receptions) {
  const forest lineages(receptions);
  std::vector<link_fork> forks;
  forks.reserve(receptions.size());
  for (reception_id id = 0; id < receptions.size(); ++id) {
    const reception& about = receptions[id];
    if (about.is_own())
      continue;
    const message heard = receptions.last_before(about);
    link_fork& added = forks.emplace_back();
    if (const std::optional<fork> common = lineages.fork_of({about.sender, about.at}, heard))
      added = {.span = about.at - common->at,
               .sender_hops = common->hops[0],
               .listener_hops = common->hops[1] + (heard.sender == about.listener ? 0 : 1)};
  }
  return forks;
}

/// Floating point only steers the search; its result is checked exactly.
slot_quality judge(const slot_problem& problem, std::span<const slot> tsn) {
  const timing& time = problem.time;
  const double ratio = static_cast<double>(time.min) / static_cast<double>(time.max);
  const std::vector<link_fork> forks = forks_of(timetable(problem.graph, tsn, time.frame));
  const auto lead = [&](const link_fork& f, std::int64_t hops) {
    return static_cast<double>(f.span * time.k0) * (1 - ratio) + static_cast<double>(hops) * ratio;
  };
  double late = 0;
  double early = 0;
  std::int64_t apart = 0;
  for (const link_fork& f : forks) {
    apart += f.meets() ? 0 : 1;
    late = std::max(late, lead(f, f.sender_hops));
    early = std::max(early, lead(f, f.listener_hops));
  }
  double near_worst = 0;
  for (const link_fork& f : forks)
    if (const double below = late - lead(f, f.sender_hops); below < 6)
      near_worst += std::exp(-below);
  const auto guard = static_cast<ticks>(late) + 1;
  const ticks needed = guard + std::max(static_cast<ticks>(early / ratio) + 2, time.tail + 2);
  const ticks ticks_short = std::max<ticks>(needed - time.k0, 0);
  const double penalty = apart == 0 ? 0 : late + 4 + static_cast<double>(apart) / 4;
  return {apart != 0, ticks_short, guard,
          late + std::log(near_worst + 1) + (ticks_short == 0 ? 0 : early / 2) + penalty};
}

/// Gives `node` another slot. Its rivals in that slot take its old one, and so on along the chain (Kempe).
void exchange_slots(const slot_problem& problem, std::vector<slot>& tsn, node_id node, slot wanted) {
  const slot both = tsn[node] + wanted;
  std::vector<node_id> moved{node};
  for (tsn[node] = wanted; !moved.empty();) {
    const node_id from = moved.back();
    moved.pop_back();
    for (const node_id rival : problem.rivals[from])
      if (tsn[rival] == tsn[from]) {
        tsn[rival] = both - tsn[rival];
        moved.push_back(rival);
      }
  }
}

} // namespace

slot_problem::slot_problem(const topology& network, const timing& timing, slot slots)
    : graph(network), time(timing), available(slots), rivals(network.size()) {
  constexpr std::size_t max_pairs = 200'000'000;
  std::size_t pairs = 0;
  std::vector<node_id> seen_by(graph.size(), graph.size());
  for (node_id node = 0; node < graph.size(); ++node) {
    seen_by[node] = node;
    const auto add = [&](node_id rival) {
      if (std::exchange(seen_by[rival], node) != node)
        rivals[node].push_back(rival);
    };
    for (const node_id neighbour : graph.neighbours[node]) {
      add(neighbour);
      if (rivals[node].size() + 1 < graph.size())
        std::ranges::for_each(graph.neighbours[neighbour], add);
    }
    if (pairs += rivals[node].size(); pairs > max_pairs)
      throw input_error("more than the limit of {} pairs of nodes are within two hops of each other",
                        max_pairs);
  }
}

std::optional<assignment> anneal(const slot_problem& problem, std::uint64_t seed, std::int64_t effort,
                                 const budget& limits) {
  const topology& graph = problem.graph;
  const std::int64_t size = 2 * graph.link_count() + graph.size();
  const std::int64_t moves =
      effort * std::min<std::int64_t>(60'000'000 / size + 1, std::int64_t{4000} * graph.size());
  dice random{std::mt19937_64(seed)};

  std::optional<assignment> best;
  for (std::int64_t start = 0; start < std::clamp<std::int64_t>(moves / 200, 1, 40) && !limits.expired();
       ++start) {
    std::vector<slot> tsn = wavefront(problem, random, limits);
    if (tsn.empty() || !remove_collisions(problem, tsn, random, limits))
      break;
    if (const slot_quality quality = judge(problem, tsn); !best || quality < best->quality)
      best = {std::move(tsn), quality};
  }
  if (!best)
    return best;

  assignment current = *best;
  assignment next;
  for (std::int64_t move = 0; move < moves && !limits.expired(); ++move) {
    if (limits.progress && move % 256 == 0)
      limits.progress(
          fmt::format("annealing, {}% of a chain, guard {}", 100 * move / moves, best->quality.guard));
    // The more nodes, the less one of them changes the cost.
    const double heat =
        6.0 / (graph.size() + 15) * std::pow(0.05, static_cast<double>(move) / static_cast<double>(moves));
    const node_id node = random.below(graph.size());
    const slot nearby = current.tsn[node] + random.below(7) - 3;
    next.tsn = current.tsn;
    exchange_slots(problem, next.tsn, node,
                   random.below(2) == 0 ? modulo(nearby, problem.available)
                                        : random.below(problem.available));
    next.quality = judge(problem, next.tsn);
    if (next.quality < best->quality)
      best = next;
    if (random.fraction() < std::exp((current.quality.cost - next.quality.cost) / heat))
      std::swap(current, next);
  }
  return best;
}

} // namespace tdmacheck::gmac::lineage

#include "protocols/gmac/slots/annealing.hpp"

#include "protocols/gmac/slots/colouring.hpp"
#include "support/parallel.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace tdmacheck::gmac::lineage {
namespace {

/// It is fixed, so that the result does not depend on the threads.
constexpr std::size_t chain_count = 4;
constexpr std::int64_t most_starts = 40;
constexpr std::int64_t moves_between_reports = 256;

/// Gives `node` another slot. Its rivals in that slot take its old one, and so on along the chain (Kempe).
void exchange_slots(const slot_problem& problem, std::vector<slot>& tsn, node_id node, slot wanted) {
  assert(0 <= wanted && wanted < problem.available);
  const slot old = tsn[node];
  tsn[node] = wanted;
  std::vector<node_id> moved{node};
  while (!moved.empty()) {
    const node_id from = moved.back();
    moved.pop_back();
    for (const node_id rival : problem.rivals[from])
      if (tsn[rival] == tsn[from]) {
        tsn[rival] = tsn[from] == wanted ? old : wanted;
        moved.push_back(rival);
      }
  }
}

/// Moves a random node: half the time to a slot near its own, which changes little, and else to any.
void move_a_node(const slot_problem& problem, std::vector<slot>& tsn, dice& random) {
  constexpr int reach = 3;
  const node_id node = random.below(problem.graph.size());
  const slot nearby = tsn[node] + random.below(2 * reach + 1) - reach;
  if (random.below(2) == 0)
    exchange_slots(problem, tsn, node, modulo(nearby, problem.available));
  else
    exchange_slots(problem, tsn, node, random.below(problem.available));
}

/// It falls geometrically as `done` goes from 0 to 1. The more nodes, the less one of them changes the cost.
double temperature(const slot_problem& problem, double done) {
  constexpr double first_for_all_nodes = 6;
  constexpr node_id extra_nodes = 15;
  constexpr double share_left_at_the_end = 0.05;
  return first_for_all_nodes / (problem.graph.size() + extra_nodes) * std::pow(share_left_at_the_end, done);
}

std::int64_t steps_a_move(const topology& graph) { return 2 * graph.link_count() + graph.size(); }

/// A move takes time in proportion to the network, so a large one gets fewer.
std::int64_t usual_moves(const topology& graph) {
  constexpr std::int64_t most_steps = 60'000'000;
  constexpr std::int64_t moves_a_node = 4000;
  return std::min(most_steps / steps_a_move(graph) + 1, moves_a_node * graph.size());
}

double share(std::int64_t part, std::int64_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

/// A part of the search under faults.
struct stage {
  fault_limits faults;
  /// For each chain. What a judgement takes varies widely with the faults, so moves are no measure.
  std::int64_t work;
};

/// One run of annealing, with dice of its own.
class chain {
public:
  /// `known`, unless it is empty, competes with its own assignments at the start of each stage.
  chain(const slot_problem& problem, std::uint64_t seed, std::vector<slot> known, const budget& limits)
      : problem_(problem), limits_(limits), random_{std::mt19937_64(seed)}, known_(std::move(known)) {}

  [[nodiscard]] const std::optional<assignment>& best() const { return best_; }
  [[nodiscard]] const slot_quality& current_quality() const { return current_.quality; }

  void anneal_without_faults(std::int64_t moves) {
    constexpr std::int64_t moves_a_start = 200;
    start_from_best_of(std::clamp<std::int64_t>(moves / moves_a_start, 1, most_starts));
    if (!best_)
      return;
    faultless_judge judge(problem_, current_.tsn);
    assignment next;
    for (std::int64_t move = 0; move < moves && !limits_.expired(); ++move) {
      report(move, share(move, moves));
      next.tsn = current_.tsn;
      move_a_node(problem_, next.tsn, random_);
      next.quality = judge.quality_of(next.tsn);
      keep_if_best(next);
      const double heat = temperature(problem_, share(move, moves));
      if (random_.fraction() < std::exp((current_.quality.cost - next.quality.cost) / heat))
        std::swap(current_, next);
    }
  }

  /// Goes on from its best, which it judges anew. With weak links that is only a wavefront, so it tries more.
  void begin(const stage& part) {
    constexpr double share_for_starts = 0.1;
    work_ = 0;
    best_ = judged(best_.value().tsn, part, {}).value();
    if (!known_.empty())
      if (const auto other =
              judged(known_, part, {.splits = best_->quality.splits, .cost = best_->quality.cost}))
        keep_if_best(*other);
    if (!problem_.graph.weak_arcs().empty())
      for (std::int64_t start = 1; start < most_starts && share(work_, part.work) < share_for_starts;
           ++start) {
        std::optional<std::vector<slot>> tsn = fresh_start(problem_, random_, limits_);
        if (!tsn)
          break;
        keep_if_best(judged(std::move(*tsn), part, {}).value());
      }
    current_ = best_.value();
  }

  /// The Metropolis rule with its die thrown first, so that a judgement can stop once the move has lost.
  void anneal_with_faults(const stage& part, double until_done) {
    // It gets far fewer moves than a search without faults, and so does better when colder.
    constexpr double share_of_the_heat = 0.4;
    for (std::int64_t move = 0; share(work_, part.work) < until_done; ++move) {
      limits_.check_time();
      const double done = share(work_, part.work);
      report(move, done);
      std::vector<slot> tsn = current_.tsn;
      move_a_node(problem_, tsn, random_);
      const double heat = share_of_the_heat * temperature(problem_, done);
      const double allowance = -heat * std::log(1 - random_.fraction());
      const ceiling most{.splits = current_.quality.splits, .cost = current_.quality.cost + allowance};
      if (std::optional<assignment> next = judged(std::move(tsn), part, most)) {
        current_ = std::move(*next);
        keep_if_best(current_);
      }
    }
  }

  /// Goes on from the best of another chain.
  void follow(const chain& leader) {
    current_ = leader.best().value();
    keep_if_best(current_);
  }

private:
  void start_from_best_of(std::int64_t starts) {
    for (; starts > 0 && !limits_.expired(); --starts) {
      const std::optional<std::vector<slot>> tsn = fresh_start(problem_, random_, limits_);
      if (!tsn)
        break;
      keep_if_best({.tsn = *tsn, .quality = quality_without_faults(problem_, *tsn)});
    }
    if (!known_.empty())
      keep_if_best({.tsn = known_, .quality = quality_without_faults(problem_, known_)});
    if (best_)
      current_ = *best_;
  }

  /// Nothing if it is above the ceiling.
  std::optional<assignment> judged(std::vector<slot> tsn, const stage& part, ceiling most) {
    const judgement found = quality_with_faults(problem_, part.faults, tsn, most, limits_);
    assert(found.work > 0);
    work_ += found.work;
    if (!found.quality)
      return std::nullopt;
    return assignment{.tsn = std::move(tsn), .quality = *found.quality};
  }

  void keep_if_best(const assignment& candidate) {
    if (!best_ || candidate.quality < best_->quality)
      best_ = candidate;
  }

  void report(std::int64_t move, double done) const {
    if (limits_.progress && move % moves_between_reports == 0)
      limits_.progress(fmt::format("annealing, {}% of a chain, guard {}", static_cast<int>(100 * done),
                                   best_.value().quality.guard));
  }

  const slot_problem& problem_;
  const budget& limits_;
  dice random_;
  std::vector<slot> known_;
  std::optional<assignment> best_;
  assignment current_;
  /// In the present stage.
  std::int64_t work_ = 0;
};

/// There is at least one chain, and each has an assignment.
const chain& leader_of(const std::vector<chain>& chains) {
  return *std::ranges::min_element(chains, {}, [](const chain& each) { return each.best().value().quality; });
}

/// Between rounds the chain that lags joins the best ("go with the winners", Aldous and Vazirani, 1994).
void run_stage(std::vector<chain>& chains, const stage& part, const budget& limits) {
  constexpr std::int64_t rounds = 8;
  for_each_index(limits.threads, chains.size(), [&](std::size_t k) { chains[k].begin(part); });
  for (std::int64_t round = 1; round <= rounds; ++round) {
    for_each_index(limits.threads, chains.size(),
                   [&](std::size_t k) { chains[k].anneal_with_faults(part, share(round, rounds)); });
    std::ranges::max_element(chains, {}, &chain::current_quality)->follow(leader_of(chains));
  }
}

/// Slots that bear one loss are most of the way to bearing more, or a failure, and far quicker to judge.
std::vector<stage> stages_for(fault_limits faults, std::int64_t work) {
  if (!faults.failure && faults.losses <= 1)
    return {{.faults = faults, .work = work}};
  const stage first{.faults = {.losses = 1, .failure = false}, .work = work / 3};
  return {first, {.faults = faults, .work = work - first.work}};
}

/// The chains that found an assignment.
std::vector<chain> annealed_without_faults(const slot_problem& problem, const search_plan& plan,
                                           std::int64_t moves, const budget& limits) {
  std::vector<chain> all;
  all.reserve(chain_count);
  for (std::size_t k = 0; k < chain_count; ++k) {
    // Half of them ignore what is known, which may be a dead end.
    std::vector<slot> known;
    if (k % 2 == 0)
      known = plan.known;
    all.emplace_back(problem, plan.seed * chain_count + k, std::move(known), limits);
  }
  for_each_index(limits.threads, all.size(), [&](std::size_t k) { all[k].anneal_without_faults(moves); });
  std::vector<chain> started;
  for (chain& each : all)
    if (each.best())
      started.push_back(std::move(each));
  return started;
}

/// A search without faults is quick and makes a good start, except that it would come to rely on weak links.
std::int64_t moves_without_faults(const slot_problem& problem, std::int64_t moves) {
  if (problem.is_ideal)
    return moves;
  if (problem.graph.weak_arcs().empty())
    return moves / 2;
  return 0;
}

} // namespace

std::optional<assignment> anneal(const slot_problem& problem, const search_plan& plan, const budget& limits) {
  const std::int64_t moves =
      std::llround(std::ceil(plan.effort * static_cast<double>(usual_moves(problem.graph))));
  std::vector<chain> chains =
      annealed_without_faults(problem, plan, moves_without_faults(problem, moves), limits);
  if (chains.empty())
    return std::nullopt;
  if (problem.is_ideal)
    return leader_of(chains).best();
  // A unit of work takes some five times as long as a step, so this is two or three searches without faults.
  const std::int64_t work = moves * steps_a_move(problem.graph) / 2;
  try {
    for (const stage& part : stages_for(problem.faults, work))
      run_stage(chains, part, limits);
  } catch (const limit_reached&) { // NOLINT(bugprone-empty-catch): the best so far stands.
  }
  return leader_of(chains).best();
}

} // namespace tdmacheck::gmac::lineage

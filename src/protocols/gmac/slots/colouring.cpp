#include "protocols/gmac/slots/colouring.hpp"

// This adaptor must be declared before the search that uses it.
#include <boost/graph/vector_as_graph.hpp>

#include <boost/graph/breadth_first_search.hpp>

#include <algorithm>
#include <cassert>
#include <queue>

namespace tdmacheck::gmac::lineage {
namespace {

constexpr slot unset = -1;

class wave {
public:
  wave(const slot_problem& problem, dice& random)
      : problem_(problem), random_(random), haste_(random.fraction()), tsn_(problem.graph.size(), unset),
        hops_(tsn_.size()), scores_(tsn_.size()), colours_(tsn_.size(), boost::white_color) {}

  std::vector<slot> slots(const budget& limits) && {
    for (node_id start = 0; start < tsn_.size(); ++start)
      if (tsn_[start] == unset && problem_.in_source_component[start] &&
          !spread_from(near_centre(start), limits))
        return {};
    assert(std::ranges::count(tsn_, unset) == 0);
    return std::move(tsn_);
  }

private:
  /// A node that the wave has reached. The least takes its slot first.
  struct offer {
    /// It counts on past the available slots, and then wraps round.
    slot earliest = 0;
    double rank = 0;
    node_id node = 0;
    friend auto operator<=>(const offer&, const offer&) = default;
  };

  /// Sets `hops_` for all that `root` reaches, and gives its component in breadth-first order.
  std::vector<node_id> outwards(node_id root) {
    std::vector<node_id> order;
    hops_[root] = 0;
    const std::pair record(boost::record_distances(hops_.data(), boost::on_tree_edge()),
                           boost::write_property(boost::identity_property_map(), std::back_inserter(order),
                                                 boost::on_discover_vertex()));
    boost::queue<node_id> waiting;
    boost::breadth_first_visit(problem_.firm_listeners, root, waiting, boost::make_bfs_visitor(record),
                               colours_.data());
    for (const node_id node : order)
      colours_[node] = boost::white_color;
    std::erase_if(order, [&](node_id node) { return problem_.component[node] != problem_.component[root]; });
    return order;
  }

  /// Some node about as far from all others as any. A few searches, from the rim and from random nodes in
  /// turn, stand in for one from every node.
  node_id near_centre(node_id start) {
    constexpr int searches = 5;
    // Noise of up to a hop and a half gives each wave another root.
    constexpr int score_of_a_hop = 64;
    constexpr int noise = 96;
    std::vector<node_id> members;
    for (int search = 0; search < searches; ++search) {
      members = outwards(start);
      for (const node_id node : members)
        scores_[node] = std::max(scores_[node], hops_[node] * score_of_a_hop);
      if (search % 2 == 0)
        start = members.back();
      else
        start = members[random_.below(members.size())];
    }
    std::vector<node_id> in_order = members;
    std::ranges::sort(in_order);
    for (const node_id node : in_order)
      scores_[node] += random_.below(noise);
    return std::ranges::min(members, {}, [&](node_id node) { return scores_[node]; });
  }

  /// False if time runs out.
  bool spread_from(node_id root, const budget& limits) {
    outwards(root);
    std::priority_queue<offer, std::vector<offer>, std::greater<>> offers;
    offers.push({.node = root});
    while (!offers.empty()) {
      offer next = offers.top();
      offers.pop();
      if (tsn_[next.node] != unset)
        continue;
      if (limits.expired())
        return false;
      if (const slot free = first_free(next); free != next.earliest) {
        next.earliest = free;
        offers.push(next);
        continue;
      }
      tsn_[next.node] = next.earliest % problem_.available;
      for (const node_id listener : problem_.firm_listeners[next.node])
        if (tsn_[listener] == unset)
          offers.push({.earliest = next.earliest + 1, .rank = rank_of(listener), .node = listener});
    }
    return true;
  }

  /// The first slot from the offer's on that no rival has, or the offer's own if rivals have them all.
  slot first_free(const offer& wanted) {
    taken_.clear();
    for (const node_id rival : problem_.rivals[wanted.node])
      taken_.push_back(tsn_[rival]);
    std::ranges::sort(taken_);
    for (slot at = wanted.earliest; at < wanted.earliest + problem_.available; ++at)
      if (!std::ranges::binary_search(taken_, at % problem_.available))
        return at;
    return wanted.earliest;
  }

  /// Nodes that reach many new ones go first, so that the wave crosses the network in few hops.
  double rank_of(node_id node) {
    const std::vector<node_id>& listeners = problem_.firm_listeners[node];
    const auto onward =
        std::ranges::count_if(listeners, [&](node_id next) { return hops_[next] > hops_[node]; });
    const double share =
        static_cast<double>(onward) / static_cast<double>(std::max<std::size_t>(listeners.size(), 1));
    return static_cast<double>(hops_[node]) * (1 - 2 * haste_) - share + random_.fraction() / 2;
  }

  const slot_problem& problem_;
  dice& random_;
  /// From 0, where near nodes go first, to 1, where far ones do.
  double haste_;
  std::vector<slot> tsn_;
  std::vector<std::int64_t> hops_;
  /// How far each node is from the centre of its component, which is sought only once.
  std::vector<std::int64_t> scores_;
  std::vector<boost::default_color_type> colours_;
  std::vector<slot> taken_;
};

/// The slot with the fewest rivals. Noise breaks ties, and now and then is enough to leave a dead end.
slot least_crowded(const slot_problem& problem, std::span<const slot> tsn, node_id node, dice& random) {
  constexpr int score_of_a_rival = 64;
  constexpr int tries_between_shakes = 30;
  constexpr int rivals_in_a_shake = 4;
  int noise = score_of_a_rival;
  if (random.below(tries_between_shakes) == 0)
    noise *= rivals_in_a_shake;
  std::vector<std::int64_t> scores(static_cast<std::size_t>(problem.available));
  for (std::int64_t& score : scores)
    score = random.below(noise);
  for (const node_id rival : problem.rivals[node])
    scores[static_cast<std::size_t>(tsn[rival])] += score_of_a_rival;
  return std::ranges::min_element(scores) - scores.begin();
}

/// Min-conflicts (Minton and others, 1992). Every node that collides is among the suspects, or its rival is.
bool remove_collisions(const slot_problem& problem, std::vector<slot>& tsn, dice& random,
                       const budget& limits) {
  constexpr std::size_t least_tries = 50'000;
  constexpr std::size_t tries_a_node = 50;
  assert(tsn.size() == problem.graph.size());
  const auto collides = [&](node_id node) {
    return std::ranges::any_of(problem.rivals[node], [&](node_id rival) { return tsn[rival] == tsn[node]; });
  };
  std::vector<node_id> suspects;
  for (node_id node = 0; node < tsn.size(); ++node)
    if (collides(node))
      suspects.push_back(node);
  for (std::size_t tries = least_tries + tries_a_node * tsn.size(); !suspects.empty(); --tries) {
    if (tries == 0 || limits.expired())
      return false;
    std::swap(suspects[random.below(suspects.size())], suspects.back());
    const node_id node = suspects.back();
    suspects.pop_back();
    if (!collides(node))
      continue;
    tsn[node] = least_crowded(problem, tsn, node, random);
    for (const node_id rival : problem.rivals[node])
      if (tsn[rival] == tsn[node])
        suspects.insert(suspects.end(), {rival, node});
  }
  return true;
}

} // namespace

std::vector<slot> wavefront(const slot_problem& problem, dice& random, const budget& limits) {
  return wave(problem, random).slots(limits);
}

std::optional<std::vector<slot>> fresh_start(const slot_problem& problem, dice& random,
                                             const budget& limits) {
  std::vector<slot> tsn = wavefront(problem, random, limits);
  if (tsn.empty() || !remove_collisions(problem, tsn, random, limits))
    return std::nullopt;
  return tsn;
}

} // namespace tdmacheck::gmac::lineage

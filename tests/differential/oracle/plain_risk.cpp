#include "differential/oracle/plain_risk.hpp"

#include "common/random.hpp"

#include <map>
#include <unordered_map>

namespace tdmacheck::test {
namespace {

using arc = lossy_network::arc;

std::map<std::int64_t, std::vector<arc>> arcs_by_slot(const lossy_network& net) {
  std::map<std::int64_t, std::vector<arc>> all;
  for (const arc& each : net.arcs)
    all[net.tsn[each.sender]].push_back(each);
  return all;
}

/// Walks that began at the messages of one slot, each with the sender's token as the fast one and with the
/// listener's.
class propagation {
public:
  propagation(const lossy_network& net, std::int64_t longest_guard, double pruned)
      : risk(static_cast<std::size_t>(longest_guard) + 1), net_(net), by_slot_(arcs_by_slot(net)),
        pruned_(pruned) {}

  std::vector<plain_bracket> risk;

  void run() {
    for (const auto& [slot, arcs] : by_slot_)
      walk_back_from(slot, arcs);
    // After a message that is heard, the tail's bound does not depend on any lead.
    const auto [min, max] = net_.crystals.front();
    for (std::int64_t g = 0; g < std::ssize(risk); ++g)
      if ((net_.k0 - 2 * g) * max >= (net_.k0 - g - 1) * min)
        for (const arc& each : net_.arcs) {
          risk[static_cast<std::size_t>(g)].low += 1 - each.loss;
          risk[static_cast<std::size_t>(g)].high += 1 - each.loss;
        }
  }

private:
  /// How much of a state's probability bears on each bound.
  struct weight {
    double late = 0;
    double early = 0;
    double lost_tail = 0;

    void add(const weight& more, double times) {
      late += more.late * times;
      early += more.early * times;
      lost_tail += more.lost_tail * times;
    }
    [[nodiscard]] double total() const { return late + early + lost_tail; }
  };
  struct choice {
    std::size_t node;
    bool moves;
    double probability;
  };
  using table = std::unordered_map<std::uint64_t, weight>;

  [[nodiscard]] std::uint64_t key(std::size_t fast, std::size_t slow, std::uint64_t moves) const {
    return (moves * net_.tsn.size() + fast) * net_.tsn.size() + slow;
  }

  void walk_back_from(std::int64_t start, const std::vector<arc>& arcs) {
    table walks;
    for (const arc& each : arcs) {
      walks[key(each.sender, each.listener, 0)].late += 1;
      walks[key(each.listener, each.sender, 0)].add({.early = 1, .lost_tail = each.loss}, 1);
    }
    for (std::int64_t slots = 1; !walks.empty(); ++slots) {
      const auto heard = by_slot_.find(((start - slots) % net_.frame + net_.frame) % net_.frame);
      if (heard != by_slot_.end())
        walks = step(walks, heard->second, slots);
    }
  }

  table step(const table& walks, const std::vector<arc>& heard, std::int64_t slots) {
    const std::size_t nodes = net_.tsn.size();
    std::vector<std::vector<choice>> choices;
    choices.reserve(nodes);
    for (std::size_t node = 0; node < nodes; ++node)
      choices.push_back({{.node = node, .moves = false, .probability = 1}});
    for (const arc& each : heard)
      choices[each.listener] = {{.node = each.sender, .moves = true, .probability = 1 - each.loss},
                                {.node = each.listener, .moves = false, .probability = each.loss}};
    table next;
    std::map<std::uint64_t, weight> met;
    double dropped = 0;
    for (const auto& [state, mass] : walks) {
      if (mass.total() < pruned_) {
        dropped += mass.total();
        continue;
      }
      for (const choice& fast : choices[state / nodes % nodes])
        for (const choice& slow : choices[state % nodes]) {
          const std::uint64_t moves = state / nodes / nodes + (fast.moves ? 1 : 0);
          weight& arrived = fast.node == slow.node ? met[moves] : next[key(fast.node, slow.node, moves)];
          arrived.add(mass, fast.probability * slow.probability);
        }
    }
    for (plain_bracket& each : risk)
      each.high += dropped;
    for (const auto& [moves, mass] : met)
      count(static_cast<std::int64_t>(moves), slots, mass);
    return next;
  }

  void count(std::int64_t moves, std::int64_t slots, const weight& mass) {
    const auto [min, max] = net_.crystals.front();
    const std::int64_t k0 = net_.k0;
    const std::int64_t lead = slots * k0 * (max - min) + moves * min;
    for (std::size_t index = 0; index < risk.size(); ++index) {
      const auto g = static_cast<std::int64_t>(index);
      double failing = 0;
      if (lead >= g * max)
        failing += mass.late;
      if (lead >= (k0 - 1 - g) * min)
        failing += mass.early;
      if (lead + (k0 - 2 * g) * max >= (k0 - g) * min)
        failing += mass.lost_tail;
      risk[index].low += failing;
      risk[index].high += failing;
    }
  }

  const lossy_network& net_;
  std::map<std::int64_t, std::vector<arc>> by_slot_;
  double pruned_;
};

/// The worst lead of each node over each other, forwards in time.
class lead_matrix {
public:
  explicit lead_matrix(const lossy_network& net)
      : net_(net), leads_(net.tsn.size(), std::vector<std::int64_t>(net.tsn.size())) {}

  void wait(std::int64_t slots) {
    for (std::size_t fast = 0; fast < leads_.size(); ++fast)
      for (std::size_t slow = 0; slow < leads_.size(); ++slow)
        if (fast != slow)
          leads_[fast][slow] += slots * net_.k0 * (net_.crystals[slow].max - net_.crystals[fast].min);
  }

  void hear(const arc& heard) {
    for (std::size_t third = 0; third < leads_.size(); ++third) {
      if (third == heard.listener)
        continue;
      leads_[heard.listener][third] = leads_[heard.sender][third] + net_.crystals[heard.listener].min;
      leads_[third][heard.listener] = leads_[third][heard.sender];
    }
  }

  [[nodiscard]] int failures(const arc& link, bool is_lost, std::int64_t g, std::int64_t t) const {
    const std::int64_t k0 = net_.k0;
    const lossy_network::crystal listener = net_.crystals[link.listener];
    const std::int64_t ahead = leads_[link.listener][link.sender];
    const std::int64_t sending = (k0 - g - t) * net_.crystals[link.sender].max;
    const bool late = leads_[link.sender][link.listener] >= g * listener.max;
    const bool early = ahead >= (k0 - 1 - g) * listener.min;
    const bool tail =
        is_lost ? ahead + sending >= (k0 - g) * listener.min : sending >= (k0 - g - 1) * listener.min;
    return int{late} + int{early} + int{tail};
  }

private:
  const lossy_network& net_;
  std::vector<std::vector<std::int64_t>> leads_;
};

} // namespace

std::vector<plain_bracket> propagated_risk(const lossy_network& net, std::int64_t longest_guard,
                                           double pruned) {
  propagation pushed(net, longest_guard, pruned);
  pushed.run();
  return pushed.risk;
}

std::vector<int> drawn_failures(const lossy_network& net, std::int64_t guard, std::int64_t tail,
                                std::size_t frames, std::uint64_t seed) {
  constexpr std::int64_t outcomes = 1'000'000;
  const auto by_slot = arcs_by_slot(net);
  random draw(seed);
  lead_matrix leads(net);
  std::vector<int> failures(frames);
  std::int64_t now = 0;
  for (int& in_frame : failures) {
    for (const auto& [slot, arcs] : by_slot) {
      leads.wait(slot - now);
      now = slot;
      std::vector<arc> heard;
      for (const arc& each : arcs) {
        const bool is_lost = static_cast<double>(draw.between(1, outcomes)) <= each.loss * outcomes;
        in_frame += leads.failures(each, is_lost, guard, tail);
        if (!is_lost)
          heard.push_back(each);
      }
      for (const arc& each : heard)
        leads.hear(each);
    }
    now -= net.frame;
  }
  return failures;
}

} // namespace tdmacheck::test

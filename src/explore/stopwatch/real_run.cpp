#include "explore/stopwatch/real_run.hpp"

#include "explore/semantics/hazards.hpp"
#include "explore/semantics/successors.hpp"
#include "explore/stopwatch/exact_delays.hpp"
#include "explore/store/state_codec.hpp"
#include "support/text.hpp"

#include <boost/container_hash/hash.hpp>

#include <deque>
#include <unordered_map>

namespace tdmacheck::explore {
namespace {

/// Unfolds the zone graph into a tree, breadth first, so that each zone has one path, whose delays can be
/// solved. A node waits while another's zone includes its own. When a path proves spurious, the nodes on it
/// cover others no longer, since those may get to the same end by a real run (as in McMillan's lazy
/// abstraction).
class unfolding {
public:
  unfolding(const edge_index& index, const abstraction& abstract, const inspector& inspect,
            const budget& limits, outcome& result)
      : inspect_(inspect), limits_(limits), result_(result), steps_(index), path_steps_(index),
        next_(steps_, abstract, [&limits] { limits.check(); }), codec_(index.net.code) {}

  void run(const zone::space& zones) {
    next_.for_each_initial(zones, [&](const zone::dbm& z) { add(z, nullptr, 0); });
    while (!waiting_.empty()) {
      node& next = nodes_[waiting_.extract(waiting_.begin()).value().second];
      if (!next.is_impossible && !is_covered(next) && expand(next))
        return;
    }
    give_up();
  }

private:
  static constexpr std::int64_t most_spurious_paths = 100;

  struct node {
    std::size_t id;
    const state_key* state;
    zone::dbm zone;
    node* parent;
    /// Its place among the moves that are listed for the parent's zone.
    std::uint32_t move;
    std::size_t depth = 0;
    /// No run follows its path.
    bool is_impossible = false;
    bool may_cover = true;
    std::vector<node*> children{};
    std::vector<node*> covered{};
  };

  [[noreturn]] void give_up() const {
    throw limit_reached(
        fmt::format("with stopwatches the zones hold more than is reachable: they do not settle "
                    "this, and no real run follows the {} that were tried",
                    counted(spurious_paths_, "path")));
  }

  /// The stepper is in the new node's state.
  void add(const zone::dbm& z, node* parent, std::uint32_t move) {
    const state_key& state = expanded_.try_emplace(codec_.encode(steps_.state())).first->first;
    node& added = nodes_.emplace_back(
        node{.id = nodes_.size(), .state = &state, .zone = z, .parent = parent, .move = move});
    if (parent != nullptr) {
      added.depth = parent->depth + 1;
      parent->children.push_back(&added);
    }
    waiting_.emplace(added.depth, added.id);
  }

  bool is_covered(node& n) {
    limits_.check_time();
    std::vector<node*>& others = expanded_.at(*n.state);
    for (node* other : others)
      if (other->may_cover && other->depth <= n.depth && n.zone.compare(other->zone).subset) {
        other->covered.push_back(&n);
        return true;
      }
    others.push_back(&n);
    return false;
  }

  void uncover(node& n) {
    n.may_cover = false;
    for (const node* each : std::exchange(n.covered, {}))
      waiting_.emplace(each->depth, each->id);
  }

  void rule_out(node& root) {
    std::vector<node*> pending{&root};
    while (!pending.empty()) {
      node& n = *pending.back();
      pending.pop_back();
      n.is_impossible = true;
      uncover(n);
      pending.insert(pending.end(), n.children.begin(), n.children.end());
    }
  }

  /// True if a real run ends here.
  bool expand(node& n) {
    ++result_.counts.zones_visited;
    codec_.decode(n.state->data(), steps_.state());
    try {
      steps_.list_moves({&n.zone, 1});
    } catch (const model::fault& failure) {
      return fails_in_stay(n, failure);
    }
    try {
      steps_.raise_hazards(n.zone);
      if (meets_goal(n))
        return true;
    } catch (const model::fault& failure) {
      if (fails_in_stay(n, failure))
        return true;
    }
    for (std::uint32_t move = 0; move < steps_.moves().size() && !n.is_impossible; ++move)
      if (fails_in_move(n, move))
        return true;
    return false;
  }

  /// The goal may have several pieces in the zone, of which a run meets only one.
  bool meets_goal(node& n) {
    std::vector<zone::dbm> untried{n.zone};
    while (!untried.empty() && !n.is_impossible) {
      const zone::dbm part = std::move(untried.back());
      untried.pop_back();
      const std::optional<conjunction> hit = inspect_(steps_, part);
      if (!hit)
        continue;
      if (ends_within(n, *hit)) {
        result_.kind = outcome::end::found;
        return true;
      }
      for (const conjunction& rest : outside(part, {*hit}))
        narrow(untried.emplace_back(part), rest);
    }
    return false;
  }

  bool fails_in_stay(node& n, const model::fault& failure) {
    steps_.state().undo();
    disjunction where = everywhere();
    if (const auto* timed = dynamic_cast<const hazard*>(&failure))
      where = timed->where();
    if (std::ranges::none_of(where, [&](const conjunction& piece) { return ends_within(n, piece); }))
      return false;
    report(failure);
    return true;
  }

  /// Adds the move's successors, unless it faults. True if it does so on a real run.
  bool fails_in_move(node& n, std::uint32_t move) {
    const stepper::move& m = steps_.moves()[move];
    zone::dbm z = n.zone;
    if (!z.constrain(steps_.guard(m)))
      return false;
    try {
      steps_.fire(m);
      if (next_.describe_target())
        next_.arrive(z, steps_.state().resets(), [&](const zone::dbm& reached) { add(reached, &n, move); });
      steps_.state().undo();
    } catch (const model::fault& failure) {
      steps_.state().undo();
      if (ends_with(n, leg_of(steps_, m))) {
        report(failure);
        return true;
      }
    }
    return false;
  }

  void report(const model::fault& failure) {
    result_.kind = outcome::end::fault;
    result_.reason = failure.what();
    result_.cause = failure.why();
  }

  bool ends_within(node& n, const conjunction& piece) {
    leg ending = stay_of(steps_);
    ending.guard = piece;
    return ends_with(n, std::move(ending));
  }

  /// Whether a run follows the path to `last` and then `ending`. If so it is the result.
  bool ends_with(node& last, leg ending) {
    std::vector<node*> chain{&last};
    std::vector<leg> path{std::move(ending)};
    codec_.decode(last.state->data(), path_steps_.state());
    for (const node* n = &last; n->parent != nullptr; n = n->parent) {
      codec_.decode(n->parent->state->data(), path_steps_.state());
      path.push_back(leg_of(path_steps_, path_steps_.list_moves({&n->parent->zone, 1})[n->move]));
      chain.push_back(n->parent);
    }
    std::ranges::reverse(chain);
    std::ranges::reverse(path);

    timing timed = exact_delays(path, steps_.net().clocks(), limits_);
    if (timed.run) {
      result_.path = std::move(path);
      result_.run = std::move(*timed.run);
      result_.run.initial = path_steps_.locations();
      join_delays(result_.run);
      return true;
    }
    if (++spurious_paths_ == most_spurious_paths)
      give_up();
    for (node* n : chain)
      uncover(*n);
    if (timed.impossible_leg < chain.size())
      rule_out(*chain[timed.impossible_leg]);
    return false;
  }

  const inspector& inspect_;
  const budget& limits_;
  outcome& result_;
  stepper steps_;
  /// Walks along a path, while the other stays where the search is.
  stepper path_steps_;
  successors next_;
  state_codec codec_;
  std::deque<node> nodes_;
  std::unordered_map<state_key, std::vector<node*>, boost::hash<state_key>> expanded_;
  /// Depths and ids.
  std::set<std::pair<std::size_t, std::size_t>> waiting_;
  std::int64_t spurious_paths_ = 0;
};

} // namespace

void find_real_run(const edge_index& index, const abstraction& abstract, const inspector& inspect,
                   const zone::space& zones, const budget& limits, outcome& result) {
  result = {.counts = result.counts};
  unfolding(index, abstract, inspect, limits, result).run(zones);
}

} // namespace tdmacheck::explore

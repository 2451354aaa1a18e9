#include "study/verify/shared_safety.hpp"

#include "explore/reach/search.hpp"
#include "language/uppaal/reader.hpp"
#include "model/clocks.hpp"
#include "model/footprint.hpp"
#include "study/verify/one_property.hpp"

#include <algorithm>

namespace tdmacheck::study {
namespace {

using end = explore::outcome::end;
using interest = explore::sought::interest;

/// The clocks that `goal` would make a search keep exact where the model has no use for them. A clock that is
/// reset, and that the goal compares at one location, adds little.
model::id_set costly_clocks(const model::formula& goal, const model::network& net, model::footprints& of_code,
                            const model::id_set& reset) {
  model::id_set costly;
  explore::for_each_clock_test(goal, net,
                               [&](const model::formula& test, std::optional<explore::place> where) {
                                 const model::id_set read = of_code.beside_deadlock(test).clocks_read;
                                 if (!where || cardinality(read) > 1 || !contains(reset, read))
                                   costly += read;
                               });
  return costly;
}

} // namespace

shared_safety::shared_safety(docket& work, model::instance system) : work_(work), system_(std::move(system)) {
  if (model::has_stopwatches(system_.net()))
    return;
  for (std::size_t k = 0; k < work.properties.size(); ++k)
    add_query(k);
  drop_readers_of_meta_variables();
}

void shared_safety::add_query(std::size_t property) try {
  using form = language::syntax::query::form;
  const replay::property& asked = work_.properties[property];
  if (asked.kind != replay::property::form::query)
    return;
  const language::syntax::query tree = language::read_query(asked.text);
  if (tree.kind == form::always || tree.kind == form::reachable)
    queries_.push_back({.property = property, .goal = replay::goal_of(tree, asked.fair, system_)});
} catch (const input_error&) {
  return;
}

// Such a query keeps a variable in the state that the others, and the replay of their runs, leave out.
void shared_safety::drop_readers_of_meta_variables() {
  const model::network& net = system_.net();
  model::footprints before(net);
  std::map<std::size_t, model::id_set> touched;
  const auto touched_by = [](const query& each, model::footprints& of_code) {
    const model::footprint used = of_code.beside_deadlock(each.goal.state.value());
    return used.cells_read + used.cells_written;
  };
  for (const query& each : queries_)
    touched[each.property] = touched_by(each, before);
  system_.leave_out_meta_variables({});
  model::footprints after(net);
  std::erase_if(queries_,
                [&](const query& each) { return touched_by(each, after) != touched[each.property]; });
}

bool shared_safety::covers(std::size_t property) const {
  return std::ranges::count(queries_, property, &query::property) != 0;
}

// Keeping two clocks exact can cost the product of what each costs, so queries on different clocks stay
// apart.
std::vector<shared_safety::group> shared_safety::groups() {
  const model::network& net = system_.net();
  model::footprints of_code(net);
  model::id_set reset;
  for (model::process_id p = 0; p < net.processes.size(); ++p)
    for (model::edge_id e = 0; e < net.processes[p].edges.size(); ++e)
      reset += of_code.of(model::participant{.process = p, .edge = e}).clocks_written;

  std::map<model::id_set, group> by_clocks;
  for (query& each : queries_)
    by_clocks[costly_clocks(each.goal.state.value(), net, of_code, reset)].push_back(&each);
  std::vector<group> all;
  all.reserve(by_clocks.size());
  for (auto& [clocks, members] : by_clocks)
    all.push_back(std::move(members));
  std::ranges::stable_sort(all, {}, &group::size);
  return all;
}

explore::sought shared_safety::sought_for(const query& each) const {
  explore::sought goal{.holds = each.goal.state.value()};
  if ((goal.holds.mentions_deadlock() && !is_exact_) || work_.options.preferred != explore::run_choice::any)
    goal.wanted = interest::answer;
  return goal;
}

bool shared_safety::is_open(const query& each) const {
  return !work_.results[each.property] && !each.is_suspected;
}

void shared_safety::settle(const query& each, const explore::outcome& done) {
  work_.results[each.property] =
      conclude(work_.model, work_.properties[each.property], each.goal, done, system_.net(), work_.limits);
}

explore::outcome shared_safety::search(const group& members, const explore::search_options& options,
                                       const budget& limits) {
  explore::question asked;
  for (const query* each : members) {
    asked.goals.push_back(sought_for(*each));
    if (asked.goals.back().holds.mentions_deadlock() && !is_exact_)
      asked.needs = explore::precision::superset;
  }
  const auto note = [&](std::size_t goal, const explore::outcome& reached) {
    if (asked.goals[goal].wanted == interest::answer)
      members[goal]->is_suspected = true;
    else
      settle(*members[goal], reached);
  };
  return explore::search_each(system_.net(), asked, options, limits, note);
}

// Every goal keeps variables alive and processes apart. So a short search first takes out those that are
// near.
void shared_safety::decide(group members) try {
  constexpr std::uint64_t nearby_zones = 2'000;
  const budget share = work_.share_for(members.size());
  const auto is_closed = [&](const query* each) { return !is_open(*each); };
  explore::outcome done{.kind = end::unknown};
  if (members.size() > 1) {
    explore::search_options briefly = work_.options;
    briefly.max_visited = std::min(briefly.max_visited, nearby_zones);
    done = search(members, briefly, share);
    std::erase_if(members, is_closed);
  }
  if (done.kind == end::unknown && !members.empty()) {
    done = search(members, work_.options, share);
    std::erase_if(members, is_closed);
  }
  // Any other limit may be one goal's alone.
  if (done.kind == end::unknown && done.reason != limit_reached::by_memory && !share.expired())
    return;
  for (query* each : members)
    if (done.kind == end::fault && sought_for(*each).wanted == interest::answer)
      each->is_suspected = true;
    else
      settle(*each, done);
} catch (const input_error&) {
  return;
}

void shared_safety::decide() {
  if (queries_.size() < 2)
    return;
  for (const group& members : groups()) {
    is_exact_ = false;
    decide(members);
    if (work_.options.preferred != explore::run_choice::any)
      continue;
    group deadlocks;
    for (query* each : members)
      if (std::exchange(each->is_suspected, false))
        deadlocks.push_back(each);
    is_exact_ = true;
    if (!deadlocks.empty())
      decide(deadlocks);
  }
}

} // namespace tdmacheck::study

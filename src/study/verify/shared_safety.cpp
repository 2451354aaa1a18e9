#include "study/verify/shared_safety.hpp"

#include "explore/reach/search.hpp"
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

shared_safety::shared_safety(docket& work, query_batch batch)
    : work_(work), system_(std::move(batch.system)), queries_(std::move(batch.queries)) {
  // What is found among their zones needs a real run, which each query looks for alone.
  if (model::has_stopwatches(system_.net()))
    queries_.clear();
  drop_readers_of_meta_variables();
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
std::vector<shared_safety::group> shared_safety::groups() const {
  const model::network& net = system_.net();
  model::footprints of_code(net);
  model::id_set reset;
  for (model::process_id p = 0; p < net.processes.size(); ++p)
    for (model::edge_id e = 0; e < net.processes[p].edges.size(); ++e)
      reset += of_code.of(model::participant{.process = p, .edge = e}).clocks_written;

  std::map<model::id_set, group> by_clocks;
  for (const query& each : queries_)
    by_clocks[costly_clocks(each.goal.state.value(), net, of_code, reset)].push_back(&each);
  std::vector<group> all;
  all.reserve(by_clocks.size());
  for (auto& [clocks, members] : by_clocks)
    all.push_back(std::move(members));
  std::ranges::stable_sort(all, {}, &group::size);
  return all;
}

bool shared_safety::needs_own_run(const query& each) const {
  return each.goal.state.value().mentions_deadlock() || work_.options.preferred != explore::run_choice::any;
}

void shared_safety::settle(const query& each, const explore::outcome& done) {
  if (needs_own_run(each) && (done.kind == end::found || done.kind == end::fault))
    return work_.decide_alone(each.property);
  work_.results[each.property] =
      conclude(work_.model, work_.properties[each.property], each.goal, done, system_.net(), work_.limits);
}

explore::outcome shared_safety::search(group& members, const explore::search_options& options,
                                       const budget& limits) {
  explore::question asked;
  for (const query* each : members) {
    explore::sought& goal = asked.goals.emplace_back(explore::sought{.holds = each->goal.state.value()});
    if (needs_own_run(*each))
      goal.wanted = interest::answer;
    if (goal.holds.mentions_deadlock())
      asked.needs = explore::precision::superset;
  }
  const auto note = [&](std::size_t goal, const explore::outcome& reached) {
    settle(*members[goal], reached);
  };
  explore::outcome done;
  try {
    done = explore::search_each(system_.net(), asked, options, limits, note);
  } catch (const input_error& refusal) {
    done = {.kind = end::unknown, .reason = refusal.what()};
  }
  std::erase_if(members, [&](const query* each) { return work_.results[each->property].has_value(); });
  return done;
}

// Every goal keeps variables alive and processes apart. So a short search first takes out those that are
// near.
void shared_safety::decide(group members) {
  constexpr std::uint64_t nearby_zones = 2'000;
  if (members.size() == 1)
    return work_.decide_alone(members.front()->property);
  const auto start = budget::clock::now();
  explore::search_options briefly = work_.options;
  briefly.max_visited = std::min(briefly.max_visited, nearby_zones);
  explore::outcome done = search(members, briefly, work_.share_for(members.size()));
  if (members.empty())
    return;
  const budget share = work_.share_for(members.size());
  if (done.kind == end::unknown)
    done = search(members, work_.options, share);

  // A refusal, or any limit but these two, may be the doing of one goal.
  const bool is_late = done.kind == end::unknown && share.expired() &&
                       (done.reason == limit_reached::by_time || done.reason == limit_reached::by_interrupt);
  const bool holds_for_all = done.kind != end::unknown || is_late || done.reason == limit_reached::by_memory;
  for (const query* each : members)
    if (holds_for_all)
      settle(*each, done);
    else
      work_.decide_alone(each->property);
  if (!is_late || members.empty())
    return;
  const auto again = [this, members] {
    for (const query* each : members)
      work_.results[each->property].reset();
    decide(members);
  };
  work_.cut_short.push_back({.took = budget::clock::now() - start, .again = again});
}

void shared_safety::decide() {
  for (group& members : groups())
    decide(std::move(members));
}

} // namespace tdmacheck::study

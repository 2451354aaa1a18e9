#include "model/live_cells.hpp"

#include "model/data_flow.hpp"

#include <cassert>

namespace tdmacheck::model {
namespace {

/// By process and edge.
using update_flows = std::vector<std::vector<flow>>;

// A variable that feeds only variables which never matter does not matter either (it is "faint"), unless its
// assignment can fail. All that no condition reads begin as faint, and lose that as their readers are found.
update_flows flows_without_faint(const network& net, const id_set& tested) {
  constexpr int most_rounds = 6;
  id_set faint = cells_from(net.code, {.low = 0, .high = 0}, net.code.cells.size()) - tested;
  for (int round = 1;; ++round) {
    data_flow updates(net, faint);
    update_flows flows;
    for (const process& p : net.processes) {
      std::vector<flow>& own = flows.emplace_back();
      for (const edge& e : p.edges)
        own.push_back(updates.of_update(e));
    }
    id_set read = updates.read();
    for (const increment& step : updates.increments())
      read += step.cells; // It may leave its range.
    if (!intersects(read, faint))
      return flows;
    faint -= read;
    if (round == most_rounds)
      faint.clear();
  }
}

/// Adds to each location what is live after one of its edges, and not written by it.
void flow_backwards(const process& automaton, const std::vector<flow>& updates, std::vector<id_set>& live) {
  std::vector<std::vector<edge_id>> incoming(live.size());
  for (edge_id e = 0; e < automaton.edges.size(); ++e) {
    incoming[automaton.edges[e].target].push_back(e);
    live[automaton.edges[e].source] += updates[e].exposed;
  }
  std::set<location_id> pending;
  for (location_id l = 0; l < live.size(); ++l)
    pending.insert(l);
  while (!pending.empty()) {
    const location_id target = pending.extract(std::prev(pending.end())).value();
    for (const edge_id e : incoming[target]) {
      const location_id source = automaton.edges[e].source;
      const id_set carried = live[target] - updates[e].written - live[source];
      if (!carried.empty()) {
        live[source] += carried;
        pending.insert(source);
      }
    }
  }
}

} // namespace

// Live-variable analysis of each process on its own. Whoever reads a cell has either written it since, or had
// it live all along, so a cell that is live in no process is dead whatever the interleaving.
live_cells find_live_cells(const network& net, std::span<const formula> observed) {
  assert(!net.watcher);
  footprints of_code(net);
  live_cells live;
  for (const formula& f : observed)
    live.always += of_code.beside_deadlock(f).cells_read;
  for (const process& p : net.processes)
    live.always.add(p.at);

  id_set tested = live.always;
  for (const process& p : net.processes) {
    std::vector<id_set>& own = live.at.emplace_back();
    for (const location& l : p.locations)
      own.push_back(of_code.of(l).cells_read);
    for (const edge& e : p.edges)
      own[e.source] += of_code.of_condition(e).cells_read;
    for (const id_set& cells : own)
      tested += cells;
  }
  const update_flows flows = flows_without_faint(net, tested);
  for (process_id p = 0; p < net.processes.size(); ++p) {
    flow_backwards(net.processes[p], flows[p], live.at[p]);
    id_set throughout = live.at[p].front();
    for (const id_set& cells : live.at[p])
      throughout &= cells;
    live.always += throughout;
  }
  return live;
}

} // namespace tdmacheck::model

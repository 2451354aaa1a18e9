#include "protocols/gmac/messages/dependence.hpp"

#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>

#include <cassert>

namespace tdmacheck::gmac::lineage {
namespace {

using vertex = std::uint32_t;
using graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                 boost::no_property, vertex, std::size_t>;

/// The game without a failure, with its moves reversed. The vertices are first the nodes, each leading to the
/// positions at its messages, then the receptions, for their openings, and then the positions.
graph reversed_game(game& intact, std::int64_t losses) {
  const timetable& receptions = intact.receptions();
  const rules& play = intact.play();
  assert(!play.failed);
  const vertex first_position = receptions.nodes() + receptions.size();
  std::vector<std::pair<vertex, vertex>> edges;
  std::vector<position> positions;
  position_map numbers;
  const auto add = [&](vertex from, const move& step) {
    if (step.ends != move::result::goes_on)
      return;
    const auto [entry, is_new] = numbers.try_emplace(step.next.key(), static_cast<vertex>(positions.size()));
    if (is_new) {
      intact.spend();
      positions.push_back(step.next);
    }
    edges.emplace_back(first_position + entry->second, from);
  };
  for (reception_id id = 0; id < receptions.size(); ++id)
    if (!receptions[id].is_own())
      add(receptions.nodes() + id, play.opening(id, losses));
  std::vector<move> moves;
  for (vertex number = 0; number < positions.size(); ++number) {
    const position now = positions[number];
    for (const reception_id awaited : now.awaits)
      if (receptions[awaited].at == play.slot_of(now))
        edges.emplace_back(receptions[awaited].sender, first_position + number);
    moves.clear();
    play.add_moves(now, moves);
    for (const move& step : moves)
      add(first_position + number, step);
  }
  return {boost::edges_are_unsorted_multi_pass, edges.begin(), edges.end(),
          first_position + static_cast<vertex>(positions.size())};
}

} // namespace

void for_each_dependence(game& intact, std::int64_t losses,
                         const std::function<bool(node_id, std::span<const reception_id>)>& visit) {
  const timetable& receptions = intact.receptions();
  const graph backwards = reversed_game(intact, losses);
  std::vector<boost::default_color_type> colours(num_vertices(backwards), boost::white_color);
  boost::queue<vertex> waiting;
  std::vector<vertex> reached;
  std::vector<reception_id> dependent;
  for (node_id node = 0; node < receptions.nodes(); ++node) {
    reached.clear();
    const auto record = boost::write_property(boost::identity_property_map(), std::back_inserter(reached),
                                              boost::on_discover_vertex());
    boost::breadth_first_visit(backwards, node, waiting, boost::make_bfs_visitor(record), colours.data());
    dependent.clear();
    for (const vertex each : reached) {
      colours[each] = boost::white_color;
      if (each < receptions.nodes() || each >= receptions.nodes() + receptions.size())
        continue;
      const reception_id id = each - receptions.nodes();
      if (receptions[id].sender != node && receptions[id].listener != node)
        dependent.push_back(id);
    }
    if (!visit(node, dependent))
      return;
  }
}

} // namespace tdmacheck::gmac::lineage

#include "protocols/gmac/automata/automata.hpp"

#include "protocols/gmac/automata/link_lists.hpp"
#include "protocols/gmac/shipped.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::gmac {
namespace {

model::constants constants_without_links(const configuration& config) {
  const topology& graph = config.graph();
  if (!config.is_ideal())
    throw input_error("this model has no faults, one-way links or mixed crystals");
  if (graph.size() > max_zone_nodes)
    throw input_error("the network has {}, and the limit of the timed-automata model is {}",
                      counted(graph.size(), "node"), with_thousands(max_zone_nodes));
  const timing& time = config.time;
  return {{"N", {graph.size()}}, {"C", {time.frame}}, {"n", {time.active}},
          {"k0", {time.k0}},     {"g", {time.guard}}, {"t", {time.tail}},
          {"min", {time.min}},   {"max", {time.max}}, {"tsn", config.net->tsn}};
}

std::vector<std::string> comments_on(const topology& graph) {
  std::vector<std::string> comments;
  // As a JSON string in ASCII, no name can end its comment.
  for (node_id i = 0; i < graph.size(); ++i)
    if (const std::string& name = graph.names[i]; name != std::to_string(i))
      comments.push_back(
          fmt::format("Node {} is {}.", i,
                      nlohmann::json(name).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace)));
  return comments;
}

std::vector<protocol::sign_of_life> signs_of_life(const configuration& config) {
  protocol::sign_of_life sends{.complaint = "{} can never send"};
  protocol::sign_of_life counts{
      .must_change = true, .complaint = "the global csn, which the invariant reads, never changes for {}"};
  for (node_id i = 0; i < config.graph().size(); ++i) {
    sends.witnesses.push_back({fmt::format("Radio({}).SENDING", i), config.graph().names[i]});
    if (config.time.frame > 1)
      counts.witnesses.push_back({fmt::format("csn[{}]", i), config.graph().names[i]});
  }
  return {sends, counts};
}

/// A small network keeps the matrix, which is easier to read and to ask about.
bool suits_lists(const topology& graph) {
  constexpr std::int64_t most_for_matrix = 64;
  const std::int64_t nodes = graph.size();
  return nodes > most_for_matrix && 4 * graph.link_count() < nodes * nodes;
}

} // namespace

const protocol::model_file& shipped_model() {
  static const protocol::model_file model({"gmac.xta", std::string(shipped::model)});
  return model;
}

model::constants constants_of(const configuration& config) {
  model::constants constants = constants_without_links(config);
  const topology& graph = config.graph();
  std::vector<std::int64_t> links(std::size_t{graph.size()} * graph.size());
  for (node_id i = 0; i < graph.size(); ++i)
    for (const node_id j : graph.neighbours[i])
      links[std::size_t{i} * graph.size() + j] = 1;
  constants["link"] = std::move(links);
  return constants;
}

protocol::automata automata_of(const configuration& config) {
  const std::size_t nodes = config.graph().size();
  protocol::automata result;
  result.constants = constants_of(config);
  result.dimensions = {{"tsn", {nodes}}, {"link", {nodes, nodes}}};
  result.invariant = invariant;
  result.probe = "A[] forall (i : int[0, N - 1]) Radio(i).SENDING imply csn[i] == link[i][i]";
  result.comments = comments_on(config.graph());
  result.signs_of_life = signs_of_life(config);
  return result;
}

std::string exported(const configuration& config, protocol::checker to, const budget& limits,
                     link_form links) {
  const topology& graph = config.graph();
  // Each link takes about 750 bytes of text, and soon after this the model passes the limit of operations.
  constexpr std::int64_t most_links_for_tchecker = 400'000;
  if (to == protocol::checker::tchecker && graph.link_count() > most_links_for_tchecker)
    throw input_error("the network has {}, and the limit of export to TChecker is {}",
                      counted(graph.link_count(), "link"), with_thousands(most_links_for_tchecker));
  if (links == link_form::matrix || (links == link_form::automatic && !suits_lists(graph)))
    return protocol::exported(shipped_model(), automata_of(config), to, limits);
  protocol::automata listed;
  listed.constants = constants_without_links(config);
  listed.dimensions = {{"tsn", {graph.size()}}};
  listed.invariant = invariant_on_lists;
  listed.comments = comments_on(graph);
  return protocol::exported(protocol::model_file(model_with_lists(graph)), listed, to, limits);
}

} // namespace tdmacheck::gmac

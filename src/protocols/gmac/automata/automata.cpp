#include "protocols/gmac/automata/automata.hpp"

#include "protocol/node_comments.hpp"
#include "protocols/gmac/automata/link_lists.hpp"
#include "protocols/gmac/shipped.hpp"
#include "support/text.hpp"

namespace tdmacheck::gmac {
namespace {

constexpr std::string_view invariant =
    "A[] forall (i : int[0, N - 1]) forall (j : int[0, N - 1]) link[i][j] && Radio(i).SENDING imply csn[i] "
    "== csn[j]";
constexpr std::string_view invariant_with_failure =
    "A[] forall (i : int[0, N - 1]) forall (j : int[0, N - 1]) link[i][j] && Radio(i).SENDING && "
    "!Radio(j).FAILED imply csn[i] == csn[j]";

const language::syntax::variable* global_constant(const protocol::model_file& model, std::string_view name) {
  for (const language::syntax::declaration& d : model.written.declarations)
    if (d.kind == language::syntax::declaration::form::variable && d.subject.of.constant &&
        d.subject.name == name)
      return &d.subject;
  return nullptr;
}

/// Which of the constants of gmac-faults.xta a model has.
struct fault_constants {
  bool own_periods = false;
  bool losses = false;
  bool weak = false;
  bool may_fail = false;
};

// A copy of gmac.xta may have a constant of the user's own called `losses`, which must keep its value. So the
// names count only beside an array `min`, which no such copy has.
fault_constants fault_constants_of(const protocol::model_file& model) {
  const language::syntax::variable* min = global_constant(model, "min");
  if (min == nullptr || min->dimensions.empty())
    return {};
  return {.own_periods = true,
          .losses = global_constant(model, "losses") != nullptr,
          .weak = global_constant(model, "weak") != nullptr,
          .may_fail = global_constant(model, "may_fail") != nullptr};
}

void refuse_unless_stated(const configuration& config, const protocol::model_file& model,
                          fault_constants has) {
  std::vector<std::string> unstated;
  if (config.faults.losses > 0 && !has.losses)
    unstated.emplace_back("lost messages");
  if (config.faults.failure && !has.may_fail)
    unstated.emplace_back("a failed node");
  if (!config.graph().weak_arcs().empty() && !has.weak)
    unstated.emplace_back("weak links");
  if (config.time.mixed && !has.own_periods)
    unstated.emplace_back("mixed crystals");
  if (!unstated.empty())
    throw input_error(
        "{} lacks the constants of models/gmac-faults.xta for {}; give --model a copy of that file",
        model.text.name, enumerate(unstated));
}

model::constants constants_without_links(const configuration& config) {
  const topology& graph = config.graph();
  if (graph.size() > max_zone_nodes)
    throw input_error("the network has {}, and the limit of the timed-automata model is {}",
                      counted(graph.size(), "node"), with_thousands(max_zone_nodes));
  const timing& time = config.time;
  return {{"N", {graph.size()}}, {"C", {time.frame}}, {"n", {time.active}},
          {"k0", {time.k0}},     {"g", {time.guard}}, {"t", {time.tail}},
          {"min", {time.min}},   {"max", {time.max}}, {"tsn", config.net->tsn}};
}

/// A matrix with a row for each sender.
void set_matrix(protocol::automata& result, const std::string& name, std::size_t nodes,
                std::span<const arc> arcs) {
  std::vector<std::int64_t> matrix(nodes * nodes);
  for (const arc each : arcs)
    matrix[each.sender * nodes + each.listener] = 1;
  result.constants[name] = std::move(matrix);
  result.dimensions[name] = {nodes, nodes};
}

void set_list(protocol::automata& result, const std::string& name, std::vector<std::int64_t> values) {
  result.dimensions[name] = {values.size()};
  result.constants[name] = std::move(values);
}

std::vector<arc> arcs_of(const topology& graph) {
  std::vector<arc> arcs;
  for (node_id sender = 0; sender < graph.size(); ++sender)
    for (const node_id listener : graph.listeners_of(sender))
      arcs.push_back({.sender = sender, .listener = listener});
  return arcs;
}

void set_own_periods(protocol::automata& result, const configuration& config) {
  std::vector<std::int64_t> min;
  std::vector<std::int64_t> max;
  for (node_id i = 0; i < config.graph().size(); ++i) {
    min.push_back(config.time.of(i).min);
    max.push_back(config.time.of(i).max);
  }
  set_list(result, "min", std::move(min));
  set_list(result, "max", std::move(max));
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

const protocol::model_file& shipped_model_for(const configuration& config) {
  if (config.is_ideal())
    return shipped_model();
  static const protocol::model_file model({"gmac-faults.xta", std::string(shipped::model_with_faults)});
  return model;
}

protocol::automata automata_of(const configuration& config, const protocol::model_file& model) {
  const fault_constants has = fault_constants_of(model);
  refuse_unless_stated(config, model, has);
  const topology& graph = config.graph();
  const std::size_t nodes = graph.size();
  protocol::automata result;
  result.constants = constants_without_links(config);
  result.dimensions = {{"tsn", {nodes}}};
  result.invariant = invariant;
  result.probe = "A[] forall (i : int[0, N - 1]) Radio(i).SENDING imply csn[i] == link[i][i]";
  result.comments = protocol::comments_on_names(graph.names);
  result.signs_of_life = signs_of_life(config);
  set_matrix(result, "link", nodes, arcs_of(graph));
  if (has.own_periods)
    set_own_periods(result, config);
  if (has.losses)
    result.constants["losses"] = {config.faults.losses};
  if (has.weak)
    set_matrix(result, "weak", nodes, graph.weak_arcs());
  if (has.may_fail) {
    set_list(result, "may_fail", std::vector<std::int64_t>(nodes, config.faults.failure));
    result.invariant = invariant_with_failure;
    result.probe += " || Radio(i).FAILED";
  }
  return result;
}

std::vector<std::string> faults_set_by(const configuration& config) {
  std::vector<std::string> faults;
  if (config.faults.losses > 0)
    faults.push_back(
        fmt::format("at most {} in the whole run", counted(config.faults.losses, "lost message")));
  if (!config.graph().weak_arcs().empty())
    faults.emplace_back("weak links may miss any number of messages");
  if (config.faults.failure)
    faults.emplace_back("at most one node fails");
  if (!config.graph().is_symmetric())
    faults.emplace_back("some links work one way only");
  if (config.time.mixed)
    faults.emplace_back("each node keeps within its own tolerance");
  return faults;
}

std::string exported(const configuration& config, protocol::checker to, const budget& limits,
                     link_form links) {
  const topology& graph = config.graph();
  // Each link takes about 750 bytes of text, and soon after this the model passes the limit of operations.
  constexpr std::int64_t most_links_for_tchecker = 400'000;
  if (to == protocol::checker::tchecker && graph.link_count() > most_links_for_tchecker)
    throw input_error("the network has {}, and the limit of export to TChecker is {}",
                      counted(graph.link_count(), "link"), with_thousands(most_links_for_tchecker));
  // The model with faults has no lists, and each pair of nodes costs it operations.
  constexpr node_id most_nodes_for_tchecker = 500;
  if (to == protocol::checker::tchecker && !config.is_ideal() && graph.size() > most_nodes_for_tchecker)
    throw input_error("the network has {}, and the limit of export to TChecker with faults, one-way links or "
                      "mixed crystals is {}",
                      counted(graph.size(), "node"), most_nodes_for_tchecker);
  if (!config.is_ideal() || links == link_form::matrix ||
      (links == link_form::automatic && !suits_lists(graph))) {
    const protocol::model_file& model = shipped_model_for(config);
    return protocol::exported(model, automata_of(config, model), to, limits);
  }
  protocol::automata listed;
  listed.constants = constants_without_links(config);
  listed.dimensions = {{"tsn", {graph.size()}}};
  listed.invariant = invariant_on_lists;
  listed.comments = protocol::comments_on_names(graph.names);
  return protocol::exported(protocol::model_file(model_with_lists(graph)), listed, to, limits);
}

} // namespace tdmacheck::gmac

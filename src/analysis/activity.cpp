#include "analysis/activity.hpp"

#include "language/uppaal/reader.hpp"
#include "support/text.hpp"

namespace tdmacheck::analysis {
namespace {

model::term_id term_of(const std::string& expression, model::instance& protocol) {
  return protocol.integer(language::read_query({"the invariant", "E<> " + expression}).operands[0]);
}

std::string nodes_text(const std::vector<gmac::node_id>& nodes, const gmac::topology& graph) {
  if (nodes.size() == 1)
    return "node " + graph.names[nodes[0]];
  return "nodes " + enumerate(graph.names_of(nodes));
}

} // namespace

activity::activity(model::instance& protocol, const gmac::configuration& config)
    : config_(config), nodes_(config.graph().size()) {
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    nodes_[i].sending = term_of(fmt::format("Radio({}).SENDING", i), protocol);
    nodes_[i].slot = term_of(fmt::format("csn[{}]", i), protocol);
  }
  model::machine initial(protocol.net().code, protocol.net().initial_memory);
  try {
    for (node& n : nodes_)
      n.first_slot = initial.value(n.slot);
  } catch (const model::fault& failure) {
    throw input_error("{}", failure.what());
  }
}

void activity::observe(model::machine& state) {
  for (node& n : nodes_) {
    if (!n.has_sent && state.value(n.sending) != 0)
      n.has_sent = true;
    if (!n.has_changed_slot && state.value(n.slot) != n.first_slot)
      n.has_changed_slot = true;
  }
}

std::optional<std::string> activity::what_never_happens() const {
  std::vector<gmac::node_id> silent;
  std::vector<gmac::node_id> frozen;
  for (gmac::node_id i = 0; i < nodes_.size(); ++i) {
    if (!nodes_[i].has_sent)
      silent.push_back(i);
    if (!nodes_[i].has_changed_slot && config_.time.frame > 1)
      frozen.push_back(i);
  }
  if (!silent.empty())
    return nodes_text(silent, config_.graph()) + " can never send";
  if (!frozen.empty())
    return "the global csn, which the invariant reads, never changes for " +
           nodes_text(frozen, config_.graph());
  return std::nullopt;
}

} // namespace tdmacheck::analysis

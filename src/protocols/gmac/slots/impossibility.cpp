#include "protocols/gmac/slots/impossibility.hpp"

#include "explore/digraph.hpp"
#include "protocols/gmac/messages/bounds.hpp"

#include <fmt/format.h>

namespace tdmacheck::gmac {
namespace {

node_id busiest_listener(const topology& graph) {
  node_id busiest = 0;
  for (node_id node = 0; node < graph.size(); ++node)
    if (graph.senders_to(node).size() > graph.senders_to(busiest).size())
      busiest = node;
  return busiest;
}

std::optional<std::string> too_few_slots(const topology& graph, slot available) {
  const slot needed = slots_needed(graph);
  if (needed <= available)
    return std::nullopt;
  return fmt::format("node {} and {} need {} different slots, and there are {}",
                     graph.names[busiest_listener(graph)],
                     graph.is_symmetric() ? "its neighbours" : "the nodes that it hears", needed, available);
}

/// All clocks can keep in step until a message begins, so C3 is exact for the two crystals of a link. No
/// clock's min is above another's max, so the widest guard suits it best.
std::optional<std::string> too_short_a_tail(const topology& graph, const timing& time) {
  const ticks widest_guard = time.k0 - time.tail - shortest_message;
  for (node_id sender = 0; sender < graph.size(); ++sender)
    for (const node_id listener : graph.listeners_of(sender)) {
      const lineage::reception about{.sender = sender, .listener = listener, .at = 0};
      if (least_failing_lead(lineage::slip::tail, about, time, widest_guard) <= 0)
        return "the tail is too short for any guard and any slots (C3)";
    }
  return std::nullopt;
}

/// Let every weak message be missed, and each part of the firm links keep in step at a period of its own. Two
/// parts then drift through every phase, as slowly as one likes. That takes two periods that all can keep.
std::optional<std::string> only_weakly_joined(const topology& graph, const timing& time) {
  if (graph.weak_arcs().empty())
    return std::nullopt;
  const duration longest_period = time.common_period();
  std::vector<explore::arc> firm;
  for (node_id sender = 0; sender < graph.size(); ++sender) {
    if (time.of(sender).min >= longest_period)
      return std::nullopt;
    for (const node_id listener : graph.listeners_of(sender))
      if (!graph.is_weak({.sender = sender, .listener = listener}))
        firm.insert(firm.end(), {{sender, listener}, {listener, sender}});
  }
  const std::vector<std::uint32_t> part = explore::strong_components(graph.size(), firm);
  for (const auto [sender, listener] : graph.weak_arcs())
    if (part[sender] != part[listener])
      return fmt::format(
          "every path between the neighbours {} and {} has a weak link, so they can drift apart",
          graph.names[sender], graph.names[listener]);
  return std::nullopt;
}

} // namespace

slot slots_needed(const topology& graph) { return std::ssize(graph.senders_to(busiest_listener(graph))) + 1; }

std::optional<std::string> impossibility(const configuration& config, slot available) {
  if (std::optional<std::string> why = too_few_slots(config.graph(), available))
    return why;
  if (std::optional<std::string> why = too_short_a_tail(config.graph(), config.time))
    return why;
  return only_weakly_joined(config.graph(), config.time);
}

} // namespace tdmacheck::gmac

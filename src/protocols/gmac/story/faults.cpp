#include "protocols/gmac/story/faults.hpp"

#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::gmac {
namespace {

std::string survival_text(std::optional<bool> survives, std::string_view fault, std::string_view flag) {
  if (!survives)
    return fmt::format("{} was not tried, for its cost (see {})", fault, flag);
  if (*survives)
    return fmt::format("the bounds survive {}", fault);
  return fmt::format("the bounds do not survive {} (see {})", fault, flag);
}

document::value as_data(std::optional<bool> truth) {
  if (!truth)
    return nullptr;
  return *truth;
}

std::string critical_text(const topology& graph, const lineage::critical_nodes& found,
                          std::size_t most_named) {
  const auto named = [&](std::span<const node_id> nodes) -> std::string {
    if (nodes.size() > most_named)
      return "see the schedule below";
    return enumerate(graph.names_of(nodes), nodes.size());
  };
  std::string text;
  if (found.certain.size() == graph.size())
    text = "every node";
  else if (!found.certain.empty())
    text = fmt::format("{} whose failure is unsafe: {}", counted(std::ssize(found.certain), "node"),
                       named(found.certain));
  else
    text = found.undecided.empty() ? "no node" : "no node is known to be";
  if (!found.undecided.empty())
    text += "; undecided: " + enumerate(graph.names_of(found.undecided));
  return text;
}

} // namespace

void add_recovery(document::result& out, const configuration& config, const lineage::survey& bounds) {
  const std::optional<std::int64_t> frames = bounds.longest_walk_frames;
  if (!frames) {
    out.add_fact("Recovery",
                 "none is shown, since weak links or a failure can keep two nodes apart for any time");
    return;
  }
  out.data()["recovery_frames"] = *frames;
  out.add_fact("Recovery",
               fmt::format("it also holds with up to {} missed in any {} in a row",
                           counted(config.faults.losses, "reception"), counted(*frames, "frame")));
}

void add_survival(document::result& out, const configuration& config, const budget& limits) {
  // Nobody asked for this, so it may cost only about a hundredth of a second more than a forest does.
  constexpr std::uint64_t most_positions = 100'000;
  const auto [loss, failure] = lineage::survival_of(config, most_positions, limits);
  out.add_fact("Faults", survival_text(loss, "one lost message", "--losses 1") + "; " +
                             survival_text(failure, "one failure", "--failures 1"));
  out.data()["survives"] = {{"one_loss", as_data(loss)}, {"one_failure", as_data(failure)}};
}

std::optional<lineage::critical_nodes> critical_nodes_if_cheap(configuration config, budget limits) try {
  constexpr std::chrono::seconds patience(3);
  const budget::clock::time_point enough = budget::clock::now() + patience;
  limits.deadline = std::min(limits.deadline.value_or(enough), enough);
  limits.memory_limit_noticed = nullptr; // The verdict does not depend on this.
  config.faults.failure = true;
  const lineage::survey bounds = lineage::survey_of(config, lineage::detail::verdict, limits);
  return lineage::find_critical_nodes(config, bounds, limits);
} catch (const limit_reached&) {
  return std::nullopt;
}

void add_critical_nodes(document::result& out, const topology& graph, const lineage::critical_nodes& found) {
  out.data()["critical_nodes"] = graph.names_of(found.certain);
  if (!found.undecided.empty())
    out.data()["undecided_nodes"] = graph.names_of(found.undecided);
  out.add_fact("Critical", critical_text(graph, found, graph.size()), document::audience::user);
}

void review_critical_nodes(document::result& out, const configuration& config,
                           const lineage::critical_nodes* found, verdict answer) {
  constexpr std::size_t most_named = 12;
  std::string text =
      "not known; --failures 1 looks for the nodes whose failure is unsafe, however long it takes";
  if (found != nullptr)
    text = critical_text(config.graph(), *found, most_named);
  else if (config.faults.failure)
    text = "not known, since a limit was reached";
  else if (answer == verdict::unsafe)
    text = "every node, since it is unsafe even if none fails";
  out.add_fact("Critical", std::move(text), document::audience::reviewer);
}

} // namespace tdmacheck::gmac

#include "report/margins.hpp"

#include "report/violation.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace tdmacheck::report {
namespace {

constexpr std::size_t links_shown = 5;

std::span<const lineage::link_margins> tightest(const lineage::diagnosis& found) {
  return std::span(found.links).first(found.drifting.empty() ? std::min(found.links.size(), links_shown) : 0);
}

std::string lineage_text(std::span<const lineage::message> messages, const tdma::configuration& config) {
  constexpr std::size_t at_each_end = 6;
  std::vector<std::string> hops;
  for (std::size_t k = 0; k < messages.size(); ++k)
    if (const lineage::message& m = messages[k]; k < at_each_end || k + at_each_end >= messages.size())
      hops.push_back(fmt::format("{} ({}/{})", config.graph().names[m.sender], m.at / config.time.frame,
                                 m.at % config.time.frame));
    else if (k == at_each_end)
      hops.push_back(fmt::format("{} more", messages.size() - 2 * at_each_end));
  return join(hops, " > ");
}

std::string split_text(const lineage::diagnosis& found, const tdma::topology& graph, bool is_confirmed) {
  std::string text =
      is_confirmed
          ? "\nThe slot assignment splits the network. No guard helps, because these groups drift apart:\n"
          : "\nThe lineages of these groups never meet, so the bounds prove no guard safe. No run confirms "
            "that they drift apart:\n";
  for (const lineage::forest::group& g : found.drifting)
    text += fmt::format(
        "  {}: {}{}\n", counted(std::ssize(g.nodes), "node"), enumerate(graph.names_of(g.nodes), 40),
        g.frames == 1 ? "" : fmt::format(" (a loop of {} frames, whose laps drift apart)", g.frames));
  return text;
}

} // namespace

std::string margin_text(double ticks, const tdma::configuration& config) {
  const std::string count =
      ticks != 0 && std::abs(ticks) < 0.005 ? fmt::format("{:+.1e}", ticks) : fmt::format("{:+.2f}", ticks);
  const std::optional<double> real = microseconds(ticks, config);
  return real ? fmt::format("{} ({:+.1f} us)", count, *real) : count;
}

std::string margins_text(const lineage::diagnosis& found, const tdma::configuration& config,
                         bool is_confirmed) {
  const tdma::topology& graph = config.graph();
  if (!found.drifting.empty())
    return split_text(found, graph, is_confirmed);
  if (found.links.empty())
    return {};
  std::string text = fmt::format("\nThe tightest links, with the margins of the lineage bounds in ticks{}:\n",
                                 config.clock ? "" : " (--clock adds microseconds)");
  std::size_t width = 8;
  for (const lineage::link_margins& l : tightest(found))
    width = std::max({width, graph.names[l.sender].size(), graph.names[l.listener].size()});
  const auto add_row = [&](auto... cells) {
    text += fmt::format("  {1:<{0}}  {2:<{0}}  {3:<20} {4:<20} {5}\n", width, cells...);
  };
  add_row("sender", "listener", "late", "early", "tail");
  for (const lineage::link_margins& l : tightest(found))
    add_row(graph.names[l.sender], graph.names[l.listener], margin_text(l.late, config),
            margin_text(l.early, config), margin_text(found.tail, config));

  const lineage::link_margins& worst = found.links.front();
  const bool late = worst.late <= worst.early;
  text += fmt::format(
      "The first is tightest when these lineages of messages, each as node (frame/slot), run apart:\n"
      "  {}: {}\n  {}: {}, which {} {}\n",
      late ? "fast" : "slow", lineage_text(found.sender_lineage, config), late ? "slow" : "fast",
      lineage_text(found.listener_lineage, config), graph.names[worst.listener],
      found.listener_lineage.back().sender == worst.listener ? "sends" : "hears");
  return text +
         (found.guards.empty()
              ? "The bounds prove no guard safe with this k0, tail and frame.\n"
              : fmt::format("The smallest guard that the bounds prove safe is {}, and the largest {}.\n",
                            found.guards.smallest, found.guards.largest));
}

void add_margins(json& out, const lineage::diagnosis& found, const tdma::configuration& config) {
  const tdma::topology& graph = config.graph();
  out["smallest_proved_guard"] = found.guards.empty() ? json() : json(found.guards.smallest);
  out["split"] = !found.drifting.empty();
  for (const lineage::forest::group& g : found.drifting)
    out["groups"].push_back({{"nodes", graph.names_of(g.nodes)}, {"frames", g.frames}});
  for (const lineage::link_margins& l : tightest(found)) {
    json entry{{"sender", graph.names[l.sender]}, {"listener", graph.names[l.listener]}};
    for (const auto& [name, ticks] :
         {std::pair<std::string, double>{"late", l.late}, {"early", l.early}, {"tail", found.tail}}) {
      entry[name + "_ticks"] = ticks;
      if (const std::optional<double> real = microseconds(ticks, config))
        entry[name + "_us"] = *real;
    }
    out["tightest_links"].push_back(entry);
  }
  for (const auto& [side, messages] :
       {std::pair{"sender", &found.sender_lineage}, {"listener", &found.listener_lineage}})
    for (const lineage::message& m : *messages)
      out["lineages"][side].push_back({{"node", graph.names[m.sender]},
                                       {"frame", m.at / config.time.frame},
                                       {"slot", m.at % config.time.frame}});
}

} // namespace tdmacheck::report

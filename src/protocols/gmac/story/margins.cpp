#include "protocols/gmac/story/margins.hpp"

#include "protocols/gmac/story/times.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace tdmacheck::gmac {
namespace {

using lineage::diagnosis;
using lineage::link_margins;

std::span<const link_margins> tightest(const diagnosis& found) {
  if (found.is_split())
    return {};
  return std::span(found.links).first(std::min(found.links.size(), lineage::survey::most_tightest));
}

bool can_lose(const link_margins& link) { return std::isfinite(link.lost_tail); }

std::string lineage_text(std::span<const lineage::message> messages, const configuration& config) {
  constexpr std::size_t at_each_end = 6;
  std::vector<std::string> hops;
  for (std::size_t k = 0; k < messages.size(); ++k) {
    const lineage::message& m = messages[k];
    if (k < at_each_end || k + at_each_end >= messages.size())
      hops.push_back(fmt::format("{} ({}/{})", config.graph().names[m.sender], m.at / config.time.frame,
                                 m.at % config.time.frame));
    else if (k == at_each_end)
      hops.push_back(fmt::format("{} more", messages.size() - 2 * at_each_end));
  }
  return join(hops, " > ");
}

document::passage split_text(const diagnosis& found, const topology& graph, verdict answer) {
  constexpr std::size_t most_named = 40;
  document::passage text;
  if (answer == verdict::unknown)
    text.add(
        "The lineages of these groups never meet, so the bounds prove no guard safe. No run confirms that "
        "they drift apart:");
  else
    text.add("The slot assignment splits the network. No guard helps, because these groups drift apart:");
  for (const lineage::forest::group& group : found.drifting) {
    std::string line = fmt::format("{}: {}", counted(std::ssize(group.nodes), "node"),
                                   enumerate(graph.names_of(group.nodes), most_named));
    if (group.frames != 1)
      line += fmt::format(" (a loop of {} frames, whose laps drift apart)", group.frames);
    text.add(std::move(line), 1);
  }
  return text;
}

document::passage split_by_faults_text(const diagnosis& found, const topology& graph) {
  const link_margins& first = found.links.front();
  std::string cause = "a few lost messages";
  if (!found.splitting_nodes.empty())
    cause = "the failure of any one of " + enumerate(graph.names_of(found.splitting_nodes));
  else if (!graph.weak_arcs().empty())
    cause = "what the weak links miss";
  document::passage text;
  text.add(fmt::format("With these slots the network can split through {}.", cause));
  text.add(fmt::format(
      "The clocks of {} and {}, for example, then need never follow a common message again. No guard "
      "helps; 'solve slots' with the same faults looks for slots that hold.",
      graph.names[first.sender], graph.names[first.listener]));
  return text;
}

document::table margins_table(const diagnosis& found, const configuration& config) {
  constexpr std::size_t name_width = 8;
  constexpr std::size_t margin_width = 12;
  const std::vector<std::string>& names = config.graph().names;
  const bool has_losses = std::ranges::any_of(tightest(found), can_lose);
  document::table cells{.columns = {{"sender", name_width},
                                    {"listener", name_width},
                                    {"late", margin_width},
                                    {"early", margin_width},
                                    {"tail"}}};
  if (has_losses)
    cells.columns.push_back({"tail, if lost"});
  if (config.faults.failure)
    cells.columns.push_back({"if this fails"});
  for (const link_margins& each : tightest(found)) {
    cells.rows.push_back({names[each.sender], names[each.listener], margin_text(each.late, config),
                          margin_text(each.early, config), margin_text(each.tail, config)});
    cells.subjects.push_back({each.sender, each.listener});
    if (has_losses)
      cells.rows.back().emplace_back(can_lose(each) ? margin_text(each.lost_tail, config) : "-");
    if (config.faults.failure)
      cells.rows.back().emplace_back(each.failed ? names[*each.failed] : "-");
  }
  return cells;
}

void add_mishaps(document::passage& text, const lineage::mishaps& faults, const configuration& config) {
  const std::vector<std::string>& names = config.graph().names;
  std::vector<std::string> events;
  if (faults.first_unsent)
    events.push_back("the failure before " + lineage_text({&*faults.first_unsent, 1}, config));
  for (const lineage::missed_message& each : faults.misses)
    events.push_back(
        fmt::format("{} missing {}", names[each.listener], lineage_text({&each.sent, 1}, config)));
  if (!events.empty())
    text.add("with " + enumerate(events), 1);
}

void add_worst_lineages(document::passage& text, const diagnosis& found, const configuration& config) {
  const link_margins& worst = found.links.front();
  const bool sender_is_fast = worst.late == worst.least();
  const bool listener_sent_last = found.listener_lineage.back().sender == worst.listener;
  text.add("The first is tightest when these lineages of messages, each as node (frame/slot), run apart:");
  text.add(
      fmt::format("{}: {}", sender_is_fast ? "fast" : "slow", lineage_text(found.sender_lineage, config)), 1);
  text.add(fmt::format("{}: {}, which {} {}", sender_is_fast ? "slow" : "fast",
                       lineage_text(found.listener_lineage, config), config.graph().names[worst.listener],
                       listener_sent_last ? "sends" : "hears"),
           1);
  add_mishaps(text, found.faults, config);
}

document::passage lineages_text(const diagnosis& found, const configuration& config, verdict answer) {
  const link_margins& worst = found.links.front();
  document::passage text;
  if (!found.sender_lineage.empty())
    add_worst_lineages(text, found, config);
  if (found.guards.empty())
    text.add("The bounds prove no guard safe with this k0, tail and frame.");
  else
    text.add(fmt::format("The smallest guard that the bounds prove safe is {}, and the largest {}.",
                         length_text(found.guards.smallest, config),
                         length_text(found.guards.largest, config)));
  if (answer == verdict::safe && worst.least() <= 0)
    text.add("A margin at or below zero is not reached here: no run has the clocks' phases that its bound "
             "assumes.");
  return text;
}

void add_prose(document::result& out, const diagnosis& found, const configuration& config, verdict answer) {
  if (!found.drifting.empty())
    return out.add(split_text(found, config.graph(), answer));
  if (found.is_split())
    return out.add(split_by_faults_text(found, config.graph()));
  if (found.links.empty())
    return;
  out.add_sentence(fmt::format("The tightest links, with the margins of the lineage bounds{}:",
                               config.clock ? "" : " (--clock adds microseconds)"));
  out.continue_with(margins_table(found, config));
  out.continue_with(lineages_text(found, config, answer));
}

void add_margin(document::value& entry, const std::string& name, double count, const configuration& config) {
  entry[name + "_ticks"] = count;
  if (const std::optional<double> real = microseconds(count, config))
    entry[name + "_us"] = *real;
}

void add_lineage(document::value& data, const char* side, std::span<const lineage::message> messages,
                 const configuration& config) {
  for (const lineage::message& m : messages)
    data["lineages"][side].push_back({{"node", config.graph().names[m.sender]},
                                      {"frame", m.at / config.time.frame},
                                      {"slot", m.at % config.time.frame}});
}

void add_data(document::value& data, const diagnosis& found, const configuration& config) {
  const topology& graph = config.graph();
  data["smallest_proved_guard"] = nullptr;
  if (!found.guards.empty())
    data["smallest_proved_guard"] = found.guards.smallest;
  data["split"] = found.is_split();
  if (config.faults.failure)
    data["splitting_nodes"] = graph.names_of(found.splitting_nodes);
  for (const lineage::forest::group& group : found.drifting)
    data["groups"].push_back({{"nodes", graph.names_of(group.nodes)}, {"frames", group.frames}});
  for (const link_margins& each : tightest(found)) {
    document::value entry{{"sender", graph.names[each.sender]}, {"listener", graph.names[each.listener]}};
    add_margin(entry, "late", each.late, config);
    add_margin(entry, "early", each.early, config);
    add_margin(entry, "tail", each.tail, config);
    if (can_lose(each))
      add_margin(entry, "lost_tail", each.lost_tail, config);
    if (each.failed)
      entry["failed"] = graph.names[*each.failed];
    data["tightest_links"].push_back(std::move(entry));
  }
  add_lineage(data, "sender", found.sender_lineage, config);
  add_lineage(data, "listener", found.listener_lineage, config);
}

} // namespace

void add_margins(document::result& out, const configuration& config, const diagnosis& found, verdict answer,
                 const document::demand& wanted) {
  if (wanted.prose)
    add_prose(out, found, config, answer);
  if (wanted.data)
    add_data(out.data(), found, config);
}

} // namespace tdmacheck::gmac

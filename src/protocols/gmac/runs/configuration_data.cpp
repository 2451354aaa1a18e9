#include "protocols/gmac/runs/configuration_data.hpp"

#include "replay/trace_document.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::gmac {
namespace {

using nlohmann::json;
using nlohmann::ordered_json;

std::string text_of(const json& value) {
  if (value.is_string())
    return value.get<std::string>();
  if (!value.is_array())
    return value.dump();
  std::vector<std::string> items;
  for (const json& item : value)
    items.push_back(text_of(item));
  return join(items, ",");
}

std::vector<arc> arcs_from(const json& pairs, const node_ids& ids, const std::string& file) {
  std::vector<arc> arcs;
  for (const json& ends : pairs)
    arcs.push_back(
        {.sender = find_node(ids, ends.at(0), file), .listener = find_node(ids, ends.at(1), file)});
  return arcs;
}

topology spelled_out(const json& config, const std::string& file, bool is_extended) {
  std::vector<std::string> names;
  node_ids ids;
  for (const json& name : config.at("names")) {
    network::check_name(text_of(name), file);
    if (!ids.emplace(text_of(name), names.size()).second)
      throw input_error("{}: node {} is named twice", file, name.dump());
    names.push_back(text_of(name));
  }
  const std::vector<arc> arcs = arcs_from(config.at("links"), ids, file);
  std::vector<link> links;
  links.reserve(arcs.size());
  for (const arc each : arcs)
    links.emplace_back(each.sender, each.listener);
  topology graph(config.value("topology", file), std::move(names), links);
  if (!is_extended)
    return graph;
  if (config.value("one-way", "") == "keep")
    graph.set_directions(arcs);
  std::vector<arc> weak = arcs_from(config.value("weak", json::array()), ids, file);
  for (const arc each : weak)
    if (!graph.has(each))
      throw input_error("{}: the weak link from {} to {} is not among the links", file,
                        graph.names[each.sender], graph.names[each.listener]);
  graph.set_weak(std::move(weak));
  return graph;
}

/// min or max for each node, from one number or a list.
std::vector<duration> bounds_from(const json& config, const char* key, node_id nodes,
                                  const std::string& file) {
  const json& written = config.at(key);
  if (written.is_array() && written.size() != nodes)
    throw input_error("{}: {} has {} for {}", file, key, counted(std::ssize(written), "value"),
                      counted(nodes, "node"));
  std::vector<duration> bounds;
  for (node_id node = 0; node < nodes; ++node) {
    const json& bound = written.is_array() ? written[node] : written;
    bounds.push_back(setting{key, bound.dump(), file}.integer(1, max_period));
  }
  return bounds;
}

std::vector<periods> periods_from(const json& config, const topology& graph, const std::string& file) {
  const std::vector<duration> mins = bounds_from(config, "min", graph.size(), file);
  const std::vector<duration> maxes = bounds_from(config, "max", graph.size(), file);
  std::vector<periods> clocks;
  for (node_id node = 0; node < graph.size(); ++node) {
    if (mins[node] > maxes[node])
      throw input_error("{}: the min of node {} exceeds its max", file, graph.names[node]);
    clocks.push_back({.min = mins[node], .max = maxes[node]});
  }
  return clocks;
}

void add_links(ordered_json& result, const topology& graph) {
  const auto ends = [&](node_id a, node_id b) {
    return ordered_json::array({graph.names[a], graph.names[b]});
  };
  result["names"] = graph.names;
  if (!graph.is_symmetric())
    result["one-way"] = "keep";
  ordered_json& links = result["links"] = ordered_json::array();
  for (node_id a = 0; a < graph.size(); ++a)
    for (const node_id b : graph.listeners_of(a))
      if (a < b || !graph.is_symmetric())
        links.push_back(ends(a, b));
  for (const arc each : graph.weak_arcs())
    result["weak"].push_back(ends(each.sender, each.listener));
}

} // namespace

node_id find_node(const node_ids& ids, const json& name, std::string_view where) {
  const auto found = ids.find(text_of(name));
  if (found == ids.end())
    throw input_error("{}: the topology has no node {}", where, name.dump());
  return found->second;
}

configuration configuration_from(const json& config, const std::filesystem::path& file, bool is_extended) {
  settings given;
  for (const auto& [key, value] : config.items())
    if (!value.is_null() && key != "names" && key != "links" && key != "weak")
      given.set({key, text_of(value), file.string(), file.parent_path()});
  if (given.find("min") != nullptr)
    given.erase("ppm");
  if (!is_extended) {
    given.erase("losses");
    given.erase("failures");
  }
  const auto is_list = [&](const char* key) { return config.contains(key) && config.at(key).is_array(); };
  const bool is_mixed = is_extended && (is_list("min") || is_list("max"));
  for (const char* key : {"min", "max"}) {
    if (is_mixed)
      given.set({key, "1"});
    else
      replay::integer_at(config, key, file.string());
  }
  notes unused;
  topology graph = config.contains("names") ? spelled_out(config, file.string(), is_extended)
                                            : network::resolve_topology(given, unused);
  graph.ppm.clear(); // The trace's times are in the unit of its own min and max.
  std::vector<slot> tsn = resolve_slots(given.find("tsn"), graph);
  configuration result =
      resolve_timing(given, std::make_shared<const layout>(std::move(graph), std::move(tsn)), unused);
  if (is_mixed)
    set_periods(result.time, periods_from(config, result.graph(), file.string()));
  if (const std::optional<std::string> rule = broken_rule(result.time, *result.net))
    throw input_error("{}: {}", file.string(), *rule);
  return result;
}

ordered_json to_json(const configuration& config) {
  const topology& graph = config.graph();
  const timing& time = config.time;
  ordered_json result{{"topology", graph.source}, {"nodes", graph.size()}, {"tsn", config.net->tsn},
                      {"frame", time.frame},      {"active", time.active}, {"k0", time.k0},
                      {"guard", time.guard},      {"tail", time.tail},     {"min", time.min},
                      {"max", time.max}};
  if (time.mixed) {
    result["min"] = ordered_json::array();
    result["max"] = ordered_json::array();
    for (const periods each : *time.mixed) {
      result["min"].push_back(each.min);
      result["max"].push_back(each.max);
    }
  }
  if (config.clock)
    result["clock"] = config.clock->text() + "Hz";
  if (config.faults.losses > 0)
    result["losses"] = config.faults.losses;
  if (config.faults.failure)
    result["failures"] = 1;
  if (!graph.built_in)
    add_links(result, graph);
  return result;
}

} // namespace tdmacheck::gmac

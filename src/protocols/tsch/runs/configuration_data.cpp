#include "protocols/tsch/runs/configuration_data.hpp"

#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::tsch {
namespace {

using nlohmann::json;
using nlohmann::ordered_json;

std::string name_in(const json& written) {
  if (written.is_number_integer())
    return written.dump();
  return written.get<std::string>();
}

const json& list_at(const json& written, const char* key, const std::string& file) {
  if (!written.at(key).is_array())
    throw input_error("{}: \"{}\" must be a list", file, key);
  return written.at(key);
}

std::vector<link> pairs_at(const json& written, const char* key, const node_ids& ids,
                           const std::string& file) {
  std::vector<link> pairs;
  for (const json& ends : list_at(written, key, file)) {
    if (!ends.is_array() || ends.size() != 2)
      throw input_error("{}: each entry of \"{}\" must be a pair of nodes", file, key);
    pairs.emplace_back(node_named(ends[0], ids, file), node_named(ends[1], ids, file));
  }
  return pairs;
}

std::shared_ptr<const layout> layout_from(const json& written, const std::string& file) {
  std::vector<std::string> names;
  node_ids ids;
  for (const json& name : list_at(written, "names", file)) {
    names.push_back(name_in(name));
    network::check_name(names.back(), file);
    if (!ids.emplace(names.back(), names.size() - 1).second)
      throw input_error("{}: two nodes are called {}", file, names.back());
  }
  topology graph(written.value("topology", file), std::move(names), pairs_at(written, "links", ids, file));
  std::vector<std::vector<node_id>> sources(graph.size());
  for (const auto& [node, source] : pairs_at(written, "sources", ids, file))
    sources[node].push_back(source);
  const setting checked{"checked", written.value("checked", "all"), file};
  const auto which = static_cast<layout::checked_links>(checked.choice({"all", "sources"}));
  try {
    return std::make_shared<const layout>(std::move(graph), std::move(sources), which);
  } catch (const input_error& cause) {
    throw input_error("{}: {}", file, cause.what());
  }
}

/// One of the two numbers that say how well a node keeps time.
struct clock_key {
  const char* name;
  std::int64_t timekeeping::*member;
  std::int64_t least;
  std::int64_t most;
};
constexpr std::array clock_keys{
    clock_key{.name = "drift", .member = &timekeeping::drift, .least = 0, .most = max_duration},
    clock_key{
        .name = "sync-period", .member = &timekeeping::period, .least = shortest_period, .most = max_period}};

std::vector<timekeeping> clocks_from(const json& written, node_id nodes, const std::string& file) {
  std::vector<timekeeping> clocks(nodes);
  for (const clock_key& key : clock_keys) {
    const json& values = written.at(key.name);
    if (values.is_array() && values.size() != nodes)
      throw input_error("{}: \"{}\" has {} for {}", file, key.name, counted(std::ssize(values), "value"),
                        counted(nodes, "node"));
    for (node_id node = 0; node < nodes; ++node) {
      const json& value = values.is_array() ? values[node] : values;
      clocks[node].*key.member = setting{key.name, value.dump(), file}.integer(key.least, key.most);
    }
  }
  return clocks;
}

/// One number if all nodes have the same, and else a list.
ordered_json values_of(const clock_key& key, const std::vector<timekeeping>& clocks) {
  std::vector<std::int64_t> values;
  values.reserve(clocks.size());
  for (const timekeeping& clock : clocks)
    values.push_back(clock.*key.member);
  if (std::ranges::count(values, values.front()) == std::ssize(values))
    return values.front();
  return values;
}

} // namespace

node_id node_named(const json& name, const node_ids& ids, std::string_view where) {
  const auto found = ids.find(name_in(name));
  if (found == ids.end())
    throw input_error("{}: the network has no node {}", where, name.dump());
  return found->second;
}

ordered_json to_json(const configuration& config) {
  const topology& graph = config.graph();
  ordered_json result{{"protocol", "tsch"},       {"scale", config.scale},
                      {"topology", graph.source}, {"nodes", graph.size()},
                      {"slot", config.slot},      {"early", config.early},
                      {"late", config.late},      {"sync-error", config.sync_error},
                      {"clamp", nullptr}};
  if (config.clamp)
    result["clamp"] = *config.clamp;
  for (const clock_key& key : clock_keys)
    result[key.name] = values_of(key, config.clocks);
  result["checked"] = config.net->checked == layout::checked_links::all ? "all" : "sources";
  result["names"] = graph.names;
  ordered_json links = ordered_json::array();
  ordered_json sources = ordered_json::array();
  for (node_id node = 0; node < graph.size(); ++node) {
    for (const node_id neighbour : graph.neighbours[node])
      if (node < neighbour)
        links.push_back(ordered_json::array({graph.names[node], graph.names[neighbour]}));
    for (const node_id source : config.net->sources[node])
      sources.push_back(ordered_json::array({graph.names[node], graph.names[source]}));
  }
  result["links"] = std::move(links);
  result["sources"] = std::move(sources);
  return result;
}

configuration configuration_from(const json& written, const std::string& file) {
  const auto time_at = [&](const char* key, duration least) {
    return setting{key, written.at(key).dump(), file}.integer(least, max_duration);
  };
  configuration config{.net = layout_from(written, file)};
  config.scale = time_at("scale", 1);
  config.slot = time_at("slot", 1);
  config.early = time_at("early", 0);
  config.late = time_at("late", 0);
  config.sync_error = time_at("sync-error", 0);
  if (written.contains("clamp") && !written.at("clamp").is_null())
    config.clamp = time_at("clamp", 0);
  config.clocks = clocks_from(written, config.graph().size(), file);
  if (std::ranges::max(config.clocks, {}, &timekeeping::drift).drift > config.slot)
    throw input_error(R"({}: a node's "drift" in a slot is longer than the "slot")", file);
  constexpr std::int64_t coarsest_scale = 1'000'000'000;
  wide power = coarsest_scale;
  while (power < config.scale)
    power *= 10;
  if (power != config.scale)
    throw input_error("{}: \"scale\" must be a power of ten, and at least {}", file, coarsest_scale);
  return config;
}

} // namespace tdmacheck::tsch

#include "protocols/gmac/runs/trace_file.hpp"

#include "replay/trace_document.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::gmac {
namespace {

using nlohmann::json;
using nlohmann::ordered_json;
using replay::extended_trace_format;
using replay::integer_at;
using replay::trace_format;

std::string text_of(const json& value) {
  if (!value.is_array())
    return value.is_string() ? value.get<std::string>() : value.dump();
  std::vector<std::string> items;
  for (const json& item : value)
    items.push_back(text_of(item));
  return join(items, ",");
}

node_id find_node(const std::unordered_map<std::string, node_id>& ids, const json& name,
                  std::string_view where) {
  const auto found = ids.find(text_of(name));
  if (found == ids.end())
    throw input_error("{}: the topology has no node {}", where, name.dump());
  return found->second;
}

topology spelled_out(const json& config, const std::string& file) {
  std::vector<std::string> names;
  std::unordered_map<std::string, node_id> ids;
  for (const json& name : config.at("names")) {
    network::check_name(text_of(name), file);
    if (!ids.emplace(text_of(name), names.size()).second)
      throw input_error("{}: node {} is named twice", file, name.dump());
    names.push_back(text_of(name));
  }
  std::vector<link> links;
  for (const json& ends : config.at("links"))
    links.emplace_back(find_node(ids, ends.at(0), file), find_node(ids, ends.at(1), file));
  return {config.value("topology", file), std::move(names), links};
}

configuration configuration_from(const json& config, const std::filesystem::path& file) {
  settings given;
  for (const auto& [key, value] : config.items())
    if (!value.is_null() && key != "names" && key != "links")
      given.set({key, text_of(value), file.string(), file.parent_path()});
  if (given.find("min") != nullptr)
    given.erase("ppm");
  for (const char* key : {"min", "max"})
    integer_at(config, key, file.string());
  notes unused;
  topology graph = config.contains("names") ? spelled_out(config, file.string())
                                            : network::resolve_topology(given, unused);
  std::vector<slot> tsn = resolve_slots(given.find("tsn"), graph);
  configuration result =
      resolve_timing(given, std::make_shared<const layout>(std::move(graph), std::move(tsn)), unused);
  if (const std::optional<std::string> rule = broken_rule(result.time, *result.net))
    throw input_error("{}: {}", file.string(), *rule);
  return result;
}

trace::clock clock_from(const json& written, const std::string& where) {
  trace::clock clock;
  wide length = 0;
  for (const json& stretch : written.at("stretches")) {
    const ticks count = integer_at(stretch, "ticks", where);
    const duration period = integer_at(stretch, "period", where);
    length += wide{count} * period;
    if (count < 1 || period < 1 || length > INT64_MAX)
      throw input_error("{}: ticks and periods must be positive, and times must fit in 64 bits", where);
    clock.stretches.push_back({count, period});
  }
  for (const json& yield : written.value("yields", json::array()))
    clock.yields.push_back(integer_at(yield, "time", where));
  std::ranges::sort(clock.yields);
  return clock;
}

std::vector<trace::clock> clocks_from(const json& written, const configuration& config,
                                      const std::string& file) {
  const topology& graph = config.graph();
  const auto ids = graph.ids();
  std::vector<trace::clock> clocks(graph.size());
  std::vector<bool> is_listed(graph.size());
  wide receptions = 0;
  for (const json& each : written) {
    const node_id node = find_node(ids, each.at("node"), file);
    const std::string where = fmt::format("{}: the clock of node {}", file, graph.names[node]);
    if (is_listed[node])
      throw input_error("{} is listed twice", where);
    is_listed[node] = true;
    clocks[node] = clock_from(each, where);
    wide count = 0;
    for (const trace::clock::stretch& stretch : clocks[node].stretches)
      count += stretch.count;
    receptions += count / (config.time.frame * config.time.k0) * (std::ssize(graph.neighbours[node]) + 1);
  }
  // A fast clock counts more frames than its node has messages, so this leaves room for any run of our own.
  if (receptions > 2 * wide{max_receptions})
    throw input_error("{}: the run has more than the limit of {}", file,
                      counted(max_receptions, "reception"));
  return clocks;
}

void add_clock(std::string& text, const trace::clock& clock) {
  text += "\"stretches\": [";
  for (const trace::clock::stretch& each : clock.stretches)
    text += fmt::format(R"({}{{"ticks": {}, "period": {}}})", &each == clock.stretches.data() ? "" : ", ",
                        each.count, each.period);
  if (!clock.yields.empty())
    text += "], \"yields\": [";
  for (const duration& time : clock.yields)
    text += fmt::format(R"({}{{"time": {}}})", &time == clock.yields.data() ? "" : ", ", time);
  text += "]}";
}

} // namespace

ordered_json to_json(const configuration& config) {
  const topology& graph = config.graph();
  const timing& time = config.time;
  ordered_json result{{"topology", graph.source}, {"nodes", graph.size()}, {"tsn", config.net->tsn},
                      {"frame", time.frame},      {"active", time.active}, {"k0", time.k0},
                      {"guard", time.guard},      {"tail", time.tail},     {"min", time.min},
                      {"max", time.max}};
  if (config.clock)
    result["clock"] = config.clock->text() + "Hz";
  if (graph.built_in)
    return result;
  result["names"] = graph.names;
  ordered_json& links = result["links"] = ordered_json::array();
  for (node_id a = 0; a < graph.size(); ++a)
    for (const node_id b : graph.neighbours[a])
      if (a < b)
        links.push_back(ordered_json::array({graph.names[a], graph.names[b]}));
  return result;
}

std::string to_text(const trace& run) {
  std::vector<std::string> quoted;
  for (const std::string& name : run.config.graph().names)
    quoted.push_back(json(name).dump());
  const bool has_clocks = !run.clocks.empty();
  std::string text = fmt::format("{{\"format\": {},\n \"config\": {},\n \"{}\": [",
                                 has_clocks ? extended_trace_format : trace_format,
                                 to_json(run.config).dump(-1, ' ', false, json::error_handler_t::replace),
                                 has_clocks ? "clocks" : "steps");
  for (node_id node = 0; node < run.clocks.size(); ++node) {
    text += fmt::format("{}\n  {{\"node\": {}, ", node == 0 ? "" : ",", quoted[node]);
    add_clock(text, run.clocks[node]);
  }
  for (const trace::step& s : run.steps) {
    text += fmt::format("{}\n  {{\"time\": {}, \"node\": {}, ", &s == run.steps.data() ? "" : ",", s.time,
                        quoted[s.node]);
    text +=
        s.is_send() ? "\"send\": true}" : fmt::format(R"("ticks": {}, "period": {}}})", s.count, s.period);
  }
  return text + "]}\n";
}

trace trace_from(const json& document, const std::filesystem::path& file) try {
  trace result{configuration_from(document.at("config"), file)};
  // In format 1 any further key is allowed, and means nothing.
  if (document.at("format") == extended_trace_format && document.contains("clocks")) {
    if (document.contains("steps"))
      throw input_error("{}: a trace has either steps or clocks", file.string());
    result.clocks = clocks_from(document.at("clocks"), result.config, file.string());
    return result;
  }
  const auto ids = result.config.graph().ids();
  if (!document.at("steps").is_array())
    throw input_error("{}: \"steps\" must be a list", file.string());
  for (const json& written : document.at("steps")) {
    const std::string where = fmt::format("{}: step {}", file.string(), result.steps.size() + 1);
    trace::step s{integer_at(written, "time", where), find_node(ids, written.at("node"), where)};
    const bool sends = written.value("send", false);
    if (sends && written.contains("ticks"))
      throw input_error("{}: a step either ticks or sends", where);
    if (!sends) {
      // No tick at all is an impossible step, which the replayer rejects; it must not pass for a message.
      s.count = integer_at(written, "ticks", where) == 0 ? -1 : integer_at(written, "ticks", where);
      s.period = integer_at(written, "period", where);
    }
    result.steps.push_back(s);
  }
  return result;
} catch (const json::exception& error) {
  throw input_error("{}: this is not a trace: {}", file.string(), error.what());
}

} // namespace tdmacheck::gmac

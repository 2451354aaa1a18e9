#include "tdma/trace_file.hpp"

#include "support/files.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::tdma {
namespace {

using nlohmann::json;
using nlohmann::ordered_json;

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
    check_name(text_of(name), file);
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
  topology graph =
      config.contains("names") ? spelled_out(config, file.string()) : resolve_topology(given, unused);
  std::vector<slot> tsn = resolve_slots(given.find("tsn"), graph);
  configuration result =
      resolve_timing(given, std::make_shared<const layout>(std::move(graph), std::move(tsn)), unused);
  if (const std::optional<std::string> rule = broken_rule(result.time, *result.net))
    throw input_error("{}: {}", file.string(), *rule);
  return result;
}

} // namespace

std::int64_t integer_at(const json& object, const char* key, std::string_view where) {
  const auto found = object.find(key);
  if (found == object.end() || !found->is_number_integer() ||
      (found->is_number_unsigned() && found->get<std::uint64_t>() > INT64_MAX))
    throw input_error("{}: \"{}\" must be an integer of at most 64 bits", where, key);
  return found->get<std::int64_t>();
}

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
  std::string text = fmt::format("{{\"format\": {},\n \"config\": {},\n \"steps\": [", trace_format,
                                 to_json(run.config).dump(-1, ' ', false, json::error_handler_t::replace));
  for (const trace::step& s : run.steps) {
    text += fmt::format("{}\n  {{\"time\": {}, \"node\": {}, ", &s == run.steps.data() ? "" : ",", s.time,
                        quoted[s.node]);
    text +=
        s.is_send() ? "\"send\": true}" : fmt::format(R"("ticks": {}, "period": {}}})", s.count, s.period);
  }
  return text + "]}\n";
}

json read_trace_document(const std::filesystem::path& file) try {
  const std::string text = read_text(file);
  // Copying and printing a value recurse. The parser's own depth callback takes quadratic time.
  bool quoted = false;
  for (std::size_t k = 0, depth = 0; k < text.size(); ++k) {
    const char letter = text[k];
    k += quoted && letter == '\\' ? 1 : 0;
    quoted ^= letter == '"';
    if (!quoted && (letter == ']' || letter == '}') && depth > 0)
      --depth;
    if (!quoted && (letter == '[' || letter == '{') && ++depth > 100)
      throw input_error("{}: the JSON nests deeper than the limit of 100 levels", file.string());
  }
  json document = json::parse(text);
  if (const std::int64_t format = integer_at(document, "format", file.string()); format != trace_format)
    throw input_error("{}: the trace has format {}, and this version reads format {}", file.string(), format,
                      trace_format);
  return document;
} catch (const json::exception& error) {
  throw input_error("{}: this is not JSON: {}", file.string(), error.what());
}

trace trace_from(const json& document, const std::filesystem::path& file) try {
  trace result{configuration_from(document.at("config"), file)};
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

} // namespace tdmacheck::tdma

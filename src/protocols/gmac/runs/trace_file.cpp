#include "protocols/gmac/runs/trace_file.hpp"

#include "replay/trace_document.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

#include <utility>

namespace tdmacheck::gmac {
namespace {

using nlohmann::json;
using replay::extended_trace_format;
using replay::integer_at;
using replay::trace_format;

trace::clock clock_from(const json& written, const node_ids& ids, const std::string& where) {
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
  for (const json& miss : written.value("misses", json::array()))
    clock.misses.push_back({integer_at(miss, "time", where), find_node(ids, miss.at("node"), where)});
  std::ranges::sort(clock.misses);
  if (written.contains("fails"))
    clock.fails = integer_at(written, "fails", where);
  if (clock.fails && *clock.fails < 0)
    throw input_error("{}: a node cannot fail before time 0", where);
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
    clocks[node] = clock_from(each, ids, where);
    wide count = 0;
    for (const trace::clock::stretch& stretch : clocks[node].stretches)
      count += stretch.count;
    receptions +=
        count / (wide{config.time.frame} * config.time.k0) * (std::ssize(graph.neighbours[node]) + 1);
  }
  // A fast clock counts more frames than its node has messages, so this leaves room for any run of our own.
  if (receptions > 2 * wide{max_receptions})
    throw input_error("{}: the run has more than the limit of {}", file,
                      counted(max_receptions, "reception"));
  return clocks;
}

trace::step step_from(const json& written, const node_ids& ids, bool is_extended, const std::string& where) {
  trace::step s{.time = integer_at(written, "time", where),
                .node = find_node(ids, written.at("node"), where)};
  const bool sends = written.value("send", false);
  s.fails = is_extended && written.value("fail", false);
  if (sends && written.contains("ticks"))
    throw input_error("{}: a step either ticks or sends", where);
  if (s.fails && (sends || written.contains("ticks")))
    throw input_error("{}: a step that fails neither ticks nor sends", where);
  if (is_extended && written.contains("lost")) {
    if (!sends || !written.at("lost").is_array())
      throw input_error("{}: \"lost\" must be a list of nodes, in a step that sends", where);
    for (const json& name : written.at("lost"))
      s.lost.push_back(find_node(ids, name, where));
  }
  if (sends || s.fails)
    return s;
  s.count = integer_at(written, "ticks", where);
  s.period = integer_at(written, "period", where);
  if (s.count == 0) // An impossible step, which the replayer rejects; it must not pass for a message.
    s.count = -1;
  return s;
}

std::string clock_text(const trace::clock& clock, std::span<const std::string> quoted) {
  std::vector<std::string> items;
  items.reserve(clock.stretches.size());
  for (const trace::clock::stretch& each : clock.stretches)
    items.push_back(fmt::format(R"({{"ticks": {}, "period": {}}})", each.count, each.period));
  std::string text = fmt::format(R"("stretches": [{}])", join(items, ", "));
  items.clear();
  for (const duration time : clock.yields)
    items.push_back(fmt::format(R"({{"time": {}}})", time));
  if (!items.empty())
    text += fmt::format(R"(, "yields": [{}])", join(items, ", "));
  items.clear();
  for (const trace::clock::miss& each : clock.misses)
    items.push_back(fmt::format(R"({{"time": {}, "node": {}}})", each.time, quoted[each.sender]));
  if (!items.empty())
    text += fmt::format(R"(, "misses": [{}])", join(items, ", "));
  if (clock.fails)
    text += fmt::format(R"(, "fails": {})", *clock.fails);
  return text;
}

std::string action_text(const trace::step& s, std::span<const std::string> quoted) {
  if (s.is_ticking())
    return fmt::format(R"("ticks": {}, "period": {})", s.count, s.period);
  if (s.fails)
    return R"("fail": true)";
  if (s.lost.empty())
    return R"("send": true)";
  std::vector<std::string> names;
  names.reserve(s.lost.size());
  for (const node_id listener : s.lost)
    names.push_back(quoted[listener]);
  return fmt::format(R"("send": true, "lost": [{}])", join(names, ", "));
}

} // namespace

std::string to_text(const trace& run) {
  std::vector<std::string> quoted;
  for (const std::string& name : run.config.graph().names)
    quoted.push_back(json(name).dump());
  const bool has_clocks = !run.clocks.empty();
  std::string text = fmt::format("{{\"format\": {},\n \"config\": {},\n \"{}\": [",
                                 has_clocks || !run.config.is_ideal() ? extended_trace_format : trace_format,
                                 to_json(run.config).dump(-1, ' ', false, json::error_handler_t::replace),
                                 has_clocks ? "clocks" : "steps");
  const char* separator = "";
  for (node_id node = 0; node < run.clocks.size(); ++node)
    text += fmt::format("{}\n  {{\"node\": {}, {}}}", std::exchange(separator, ","), quoted[node],
                        clock_text(run.clocks[node], quoted));
  for (const trace::step& s : run.steps)
    text += fmt::format("{}\n  {{\"time\": {}, \"node\": {}, {}}}", std::exchange(separator, ","), s.time,
                        quoted[s.node], action_text(s, quoted));
  return text + "]}\n";
}

trace trace_from(const json& document, const std::filesystem::path& file) try {
  // In format 1 any further key is allowed, and means nothing.
  const bool is_extended = document.at("format") == extended_trace_format;
  trace result{configuration_from(document.at("config"), file, is_extended)};
  if (is_extended && document.contains("clocks")) {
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
    result.steps.push_back(step_from(written, ids, is_extended, where));
  }
  return result;
} catch (const json::exception& error) {
  throw input_error("{}: this is not a trace: {}", file.string(), error.what());
}

} // namespace tdmacheck::gmac

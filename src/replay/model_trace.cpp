#include "replay/model_trace.hpp"

#include "replay/trace_document.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::replay {

using json = nlohmann::ordered_json;

void model_trace::set_run(const model::run& run, const model::network& net) {
  scale = run.scale;
  from = run.from;
  loop = run.loop;
  for (std::size_t p = 0; p < run.initial.size(); ++p)
    initial.push_back(net.processes[p].locations[run.initial[p]].name);
  for (const model::run::step& taken : run.steps) {
    step& added = steps.emplace_back(step{taken.delay, {}});
    for (const model::participant& who : taken.edges) {
      const model::process& p = net.processes[who.process];
      const model::edge& e = p.edges[who.edge];
      added.edges.push_back({p.name, who.edge, p.locations[e.source].name, p.locations[e.target].name});
    }
  }
}

std::string to_text(const model_trace& trace) {
  json head{
      {"format", trace_format},
      {"model", {{"name", std::filesystem::path(trace.model.name).filename()}, {"text", trace.model.text}}},
      {"constants", trace.constants},
      {"kind", property::form_names.at(static_cast<std::size_t>(trace.asked.kind))},
      {"query", trace.asked.text.text},
      {"fair", trace.asked.fair},
      {"from", trace.from},
      {"loop", nullptr},
      {"faults", trace.faults},
      {"scale", trace.scale},
      {"initial", trace.initial}};
  if (trace.loop)
    head["loop"] = *trace.loop;
  std::string text = "{";
  for (const auto& [key, value] : head.items())
    text += fmt::format("\"{}\": {},\n ", key, value.dump(-1, ' ', false, json::error_handler_t::replace));
  text += "\"steps\": [";
  for (const model_trace::step& s : trace.steps) {
    json line{{"delay", s.delay}, {"edges", json::array()}};
    for (const model_trace::edge& e : s.edges)
      line["edges"].push_back({{"process", e.process}, {"edge", e.index}, {"from", e.from}, {"to", e.to}});
    if (&s != &trace.steps.front())
      text += ',';
    text += "\n  " + line.dump();
  }
  return text + "]}\n";
}

model_trace model_trace_from(const nlohmann::json& document, const std::filesystem::path& file) try {
  // Member by member: GCC 12 destroys a nested braced aggregate twice if a later initialiser throws.
  model_trace trace;
  trace.model.name = document.at("model").at("name");
  trace.model.text = document.at("model").at("text");
  trace.constants = document.at("constants").get<model::constants>();
  trace.asked.text.name = "the trace's query";
  trace.asked.text.text = document.at("query");
  trace.asked.fair = document.at("fair");
  trace.faults = document.at("faults");
  trace.scale = integer_at(document, "scale", file.string());
  trace.initial = document.at("initial").get<std::vector<std::string>>();
  if (trace.scale < 1 || trace.scale > 1'000'000'000'000)
    throw input_error("{}: \"scale\" must be from 1 to 10^12", file.string());
  const auto* const kind = std::ranges::find(property::form_names, document.at("kind").get<std::string>());
  if (kind == property::form_names.end())
    throw input_error("{}: \"kind\" must be query, claim, labels, none or time-lock", file.string());
  trace.asked.kind = static_cast<property::form>(kind - property::form_names.begin());
  trace.from = static_cast<std::size_t>(integer_at(document, "from", file.string()));
  if (!document.at("loop").is_null())
    trace.loop = static_cast<std::size_t>(integer_at(document, "loop", file.string()));
  for (const nlohmann::json& written : document.at("steps")) {
    const std::string where = fmt::format("{}: step {}", file.string(), trace.steps.size() + 1);
    model_trace::step& s =
        trace.steps.emplace_back(model_trace::step{integer_at(written, "delay", where), {}});
    for (const nlohmann::json& e : written.at("edges")) {
      const std::int64_t index = std::clamp<std::int64_t>(integer_at(e, "edge", where), -1, INT32_MAX);
      s.edges.push_back({e.at("process"), static_cast<model::edge_id>(index), e.at("from"), e.at("to")});
    }
  }
  return trace;
} catch (const json::exception& error) {
  throw input_error("{}: this is not a trace: {}", file.string(), error.what());
}

} // namespace tdmacheck::replay

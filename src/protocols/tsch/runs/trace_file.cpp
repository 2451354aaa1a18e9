#include "protocols/tsch/runs/trace_file.hpp"

#include "protocols/tsch/runs/configuration_data.hpp"
#include "replay/trace_document.hpp"

#include <nlohmann/json.hpp>

#include <utility>

namespace tdmacheck::tsch {
namespace {

using nlohmann::json;
using replay::integer_at;

std::vector<trace::correction> corrections_to_list(const trace& run) {
  wide steps = std::ssize(run.drifts);
  for (const trace::correction& series : run.corrections)
    steps += series.times;
  if (steps > max_listed_steps)
    return run.corrections;
  std::vector<trace::correction> singles;
  for (const trace::correction& series : run.corrections)
    for (std::int64_t k = 0; k < series.times; ++k)
      singles.push_back(series.at(k));
  std::ranges::stable_sort(singles, {}, &trace::correction::slot);
  return singles;
}

std::string compact(const nlohmann::ordered_json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

std::string step_text(const trace::drift& step, std::span<const std::string> quoted) {
  return fmt::format(R"({{"slot": {}, "node": {}, "drift": {}}})", step.slot, quoted[step.node],
                     step.each_slot);
}

std::string step_text(const trace::correction& step, std::span<const std::string> quoted) {
  std::string text = fmt::format(R"({{"slot": {}, "node": {}, "source": {}, "error": {}, "clamped": {})",
                                 step.slot, quoted[step.node], quoted[step.source], step.error, step.clamped);
  if (step.times > 1)
    text += fmt::format(R"(, "every": {}, "times": {})", step.every, step.times);
  return text + "}";
}

trace::correction correction_from(const json& written, slots slot, node_id node, const node_ids& ids,
                                  const std::string& where) {
  if (!written.contains("source"))
    throw input_error("{}: a correction needs a \"source\"", where);
  trace::correction step{.slot = slot, .node = node, .source = node_named(written.at("source"), ids, where)};
  if (written.contains("error"))
    step.error = integer_at(written, "error", where);
  step.clamped = written.value("clamped", false);
  if (written.contains("every") || written.contains("times")) {
    step.every = integer_at(written, "every", where);
    step.times = integer_at(written, "times", where);
  }
  return step;
}

void read_steps(const json& steps, const node_ids& ids, const std::string& file, trace& run) {
  constexpr std::array correction_keys{"source", "error", "clamped", "every", "times"};
  if (!steps.is_array())
    throw input_error("{}: \"steps\" must be a list", file);
  slots latest = INT64_MIN;
  std::size_t number = 0;
  for (const json& written : steps) {
    const std::string where = fmt::format("{}: step {}", file, ++number);
    const slots slot = integer_at(written, "slot", where);
    if (slot < latest)
      throw input_error("{}: slot {} comes after slot {}, but steps must be in order of slot", where, slot,
                        latest);
    latest = slot;
    const node_id node = node_named(written.at("node"), ids, where);
    const bool corrects =
        std::ranges::any_of(correction_keys, [&](auto key) { return written.contains(key); });
    if (corrects)
      run.corrections.push_back(correction_from(written, slot, node, ids, where));
    if (written.contains("drift"))
      run.drifts.push_back({.slot = slot, .node = node, .each_slot = integer_at(written, "drift", where)});
    else if (!corrects)
      throw input_error(R"({}: a step needs a "drift" or a "source")", where);
  }
}

} // namespace

std::string file_text(const trace& run) {
  std::vector<std::string> quoted;
  for (const std::string& name : run.config.graph().names)
    quoted.push_back(compact(name));
  std::string text = fmt::format("{{\"format\": {},\n \"config\": {},\n \"steps\": [",
                                 replay::extended_trace_format, compact(to_json(run.config)));
  const char* separator = "\n  ";
  const auto add = [&](const auto& step) {
    text += std::exchange(separator, ",\n  ");
    text += step_text(step, quoted);
  };
  auto drift = run.drifts.begin();
  for (const trace::correction& correction : corrections_to_list(run)) {
    for (; drift != run.drifts.end() && drift->slot <= correction.slot; ++drift)
      add(*drift);
    add(correction);
  }
  std::for_each(drift, run.drifts.end(), add);
  text += fmt::format("],\n \"miss\": {{\"slot\": {}, \"sender\": {}, \"listener\": {}}}}}\n", run.miss.slot,
                      quoted[run.miss.sender], quoted[run.miss.listener]);
  return text;
}

trace trace_from(const json& document, const std::filesystem::path& file) try {
  trace run{.config = configuration_from(document.at("config"), file.string())};
  const node_ids ids = run.config.graph().ids();
  read_steps(document.at("steps"), ids, file.string(), run);
  const json& miss = document.at("miss");
  const std::string where = file.string() + ": the miss";
  run.miss = {.slot = integer_at(miss, "slot", where),
              .sender = node_named(miss.at("sender"), ids, where),
              .listener = node_named(miss.at("listener"), ids, where)};
  return run;
} catch (const json::exception& error) {
  throw input_error("{}: this is not a trace of TSCH: {}", file.string(), error.what());
}

} // namespace tdmacheck::tsch

#include "cli/deliver.hpp"
#include "cli/own_model.hpp"
#include "cli/terminal.hpp"
#include "protocols/custom/replay.hpp"
#include "protocols/registry.hpp"
#include "replay/trace_document.hpp"
#include "study/check/check.hpp"
#include "study/solve/scan.hpp"
#include "study/solve/solve.hpp"
#include "study/sweep/commands.hpp"
#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::cli {
namespace {

/// A trace of the default protocol need not name it.
const protocol::definition& protocol_of(const nlohmann::json& trace, const std::filesystem::path& file) {
  if (!trace.contains("config") || !trace["config"].contains("protocol"))
    return protocols::default_protocol();
  const nlohmann::json& name = trace["config"]["protocol"];
  if (name.is_string())
    if (const protocol::definition* found = protocols::named(name.get<std::string>()))
      return *found;
  throw input_error("{}: the trace's protocol must be one of {}", file.string(),
                    join(protocols::names(), ", "));
}

/// Those that may be read for a model although no argument names them.
std::vector<std::filesystem::path> files_beside(const study::own_model* own) {
  if (own == nullptr)
    return {};
  return {study::queries_beside(own->name())};
}

} // namespace

status run_check(const invocation& call) {
  if (const setting* process = call.given.find("process");
      process != nullptr && call.given.find("model") == nullptr)
    process->refuse("only the run of a model has processes; it needs --model");
  const outputs files(call, {"trace"});
  const protocol::request asked = request_of(call);
  return files.deliver(study::check(*chosen_protocol(call), asked));
}

status run_sweep(const invocation& call) {
  const std::unique_ptr<study::own_model> own = own_model_of(call);
  const std::vector<std::filesystem::path> implied = files_beside(own.get());
  const outputs files(call, {}, implied);
  const protocol::request asked = request_of(call);
  const std::optional<std::filesystem::path> out = output_file(call, "out", implied);
  if (own)
    return files.deliver(study::sweep_grid(*own, asked, call.in_file, out));
  return files.deliver(study::sweep_grid(*chosen_protocol(call), asked, call.in_file, out));
}

status run_merge(const invocation& call) {
  const outputs files(call, {});
  const study::own_model any_model;
  std::vector<const protocol::definition*> known(protocols::all().begin(), protocols::all().end());
  known.push_back(&any_model);
  return files.deliver(
      study::merge_shards(known, call.arguments.at("files"), request_of(call), output_file(call, "out")));
}

status run_solve(const invocation& call) {
  const std::unique_ptr<study::own_model> own = own_model_of(call);
  const outputs files(call, {"trace", "trace-above", "out"}, files_beside(own.get()));
  const protocol::request asked = request_of(call);
  const std::string& what = *call.argument("what");
  if (own)
    return files.deliver(study::solve_by_scan(*own, *call.about, what, asked));
  const chosen_protocol solved(call);
  if (call.given.find("model") != nullptr)
    return files.deliver(study::solve_by_scan(*solved, *call.about, what, asked));
  return files.deliver(study::solve(*solved, what, asked));
}

status run_risk(const invocation& call) {
  const outputs files(call, {"trace"});
  return files.deliver(call.about->risk_task()->run(request_of(call)));
}

status run_constraints(const invocation& call) {
  const outputs files(call, {"out"});
  return files.deliver(call.about->constraints_task()->run(request_of(call)));
}

status run_export(const invocation& call) {
  const outputs files(call, {"out"});
  const protocol::answer result = study::export_model(*chosen_protocol(call), request_of(call));
  if (call.prints == style::json || call.given.find("out") != nullptr)
    return files.deliver(result);
  for (const std::string& complaint : result.complaints)
    complain(complaint);
  print(result.files.at("out")());
  return conclude(result.ends_in);
}

status run_replay(const invocation& call) {
  const outputs files(call, {});
  const std::filesystem::path file = *call.argument("trace");
  const nlohmann::json trace = replay::read_trace_document(file);
  if (custom::is_model_trace(trace))
    return files.deliver(custom::replay_model_trace(trace, file, request_of(call)));
  if (const setting* process = call.given.find("process"))
    process->refuse("only the run of a model has processes, and this trace holds no model");
  return files.deliver(protocol_of(trace, file).replay(trace, file, request_of(call)));
}

} // namespace tdmacheck::cli

#include "cli/deliver.hpp"
#include "cli/terminal.hpp"
#include "language/uppaal/model_of_proof.hpp"
#include "study/prove/prove.hpp"
#include "support/files.hpp"

namespace tdmacheck::cli {
namespace {

study::named_proof read_proof(const std::string& name) {
  if (!std::filesystem::exists(name))
    return {.name = name};
  return {.name = name, .text = language::source{.name = name, .text = read_text(name)}};
}

/// With the model that the proof names, unless --model gives another.
invocation with_model_of(const study::named_proof& named, invocation call) {
  if (named.text && call.given.find("model") == nullptr)
    if (const std::optional<std::filesystem::path> file = language::model_of_proof(*named.text))
      call.given.set({.key = "model", .text = file->string()});
  return call;
}

} // namespace

status run_prove(const invocation& call) {
  const study::named_proof named = read_proof(*call.argument("proof"));
  const invocation completed = with_model_of(named, call);
  const outputs files(completed, {});
  const chosen_protocol proved(completed);
  const bool has_configuration_file = completed.argument("config") != nullptr;
  const study::proof_task task(*proved, named, has_configuration_file, request_of(completed));
  for (const std::string& remark : task.remarks())
    complain(remark);
  const std::optional<std::filesystem::path> smt2_folder = output_folder(completed, "smt2", ".smt2");

  const study::proof_answer result = task.run();
  if (smt2_folder)
    for (const auto& [name, query] : result.queries)
      write_text(*smt2_folder / name, query);
  return files.deliver(result.answer);
}

} // namespace tdmacheck::cli

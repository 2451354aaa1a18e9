#include "cli/deliver.hpp"
#include "cli/terminal.hpp"
#include "study/prove/prove.hpp"
#include "support/files.hpp"

namespace tdmacheck::cli {

status run_prove(const invocation& call) {
  const outputs files(call, {});
  const chosen_protocol proved(call);
  const bool has_configuration_file = call.argument("config") != nullptr;
  const study::proof_task task(*proved, *call.argument("proof"), has_configuration_file, request_of(call));
  for (const std::string& remark : task.remarks())
    complain(remark);
  const std::optional<std::filesystem::path> smt2_folder = output_folder(call, "smt2", ".smt2");

  const study::proof_answer result = task.run();
  if (smt2_folder)
    for (const auto& [name, query] : result.queries)
      write_text(*smt2_folder / name, query);
  return files.deliver(result.answer);
}

} // namespace tdmacheck::cli

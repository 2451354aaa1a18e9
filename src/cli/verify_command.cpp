#include "cli/deliver.hpp"
#include "cli/own_model.hpp"
#include "cli/terminal.hpp"
#include "study/verify/verify.hpp"

namespace tdmacheck::cli {
namespace {

study::verification verification_of(const invocation& call) {
  study::verification task{.model_file = *call.argument("model"),
                           .properties = properties_of(call),
                           .fair = call.given.is_set("fair"),
                           .assignments = call.repeated.at("set")};
  if (const std::string* file = call.argument("queries"))
    task.query_file = *file;
  return task;
}

} // namespace

status run_verify(const invocation& call) {
  const study::verification task = verification_of(call);
  const outputs files(call, {"trace"}, std::array{study::queries_beside(task.model_file)});
  return files.deliver(study::verify(task, request_of(call), complain));
}

} // namespace tdmacheck::cli

#include "cli/deliver.hpp"
#include "cli/terminal.hpp"
#include "study/verify/verify.hpp"

namespace tdmacheck::cli {
namespace {

using replay::property;

study::verification verification_of(const invocation& call) {
  study::verification task{.model_file = *call.argument("model"),
                           .fair = call.given.is_set("fair"),
                           .assignments = call.repeated.at("set")};
  if (const std::string* file = call.argument("queries"))
    task.query_file = *file;
  for (const property::form kind : {property::form::query, property::form::claim, property::form::labels}) {
    const std::string flag = property::form_names.at(static_cast<std::size_t>(kind));
    for (const std::string& text : call.repeated.at(flag)) {
      const language::source written{.name = "--" + flag, .text = text};
      task.properties.push_back({.kind = kind, .text = written});
    }
  }
  return task;
}

} // namespace

status run_verify(const invocation& call) {
  const study::verification task = verification_of(call);
  const outputs files(call, {"trace"}, std::array{study::queries_beside(task.model_file)});
  return files.deliver(study::verify(task, request_of(call), complain));
}

} // namespace tdmacheck::cli

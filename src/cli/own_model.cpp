#include "cli/own_model.hpp"

#include "cli/terminal.hpp"
#include "support/text.hpp"

namespace tdmacheck::cli {
namespace {

using replay::property;

void refuse_flags_of_protocols(const invocation& call) {
  std::vector<std::string> keys{"protocol", "engine"};
  for (const option& flag : flags_of(*call.about))
    keys.push_back(flag.name);
  for (const protocol::design_task& task : call.about->design_tasks())
    for (const option& flag : task.flags)
      if (flag.name != "out") // A sweep has its own.
        keys.push_back(flag.name);
  for (const std::string& key : keys)
    if (const setting* used = call.given.find(key))
      used->refuse("this is for a protocol, and a model with its own queries takes only --set NAME=RANGE; to "
                   "check an edited protocol, give it as --model, without queries");
  for (const char* key : {"trace", "trace-above"})
    if (const setting* used = call.given.find(key))
      used->refuse("'verify' with --set writes the trace for any one value");
}

} // namespace

bool is_model_file(const std::filesystem::path& argument) {
  const std::string extension = lower_case(argument.extension().string());
  return extension == ".xta" || extension == ".xml" || extension == ".tck";
}

std::vector<property> properties_of(const invocation& call) {
  std::vector<property> all;
  for (const property::form kind : {property::form::query, property::form::claim, property::form::labels}) {
    const std::string flag = property::form_names.at(static_cast<std::size_t>(kind));
    std::vector<std::string> texts = call.repeated.at(flag); // One of these may have several lines.
    if (texts.empty())
      for (const setting& in_file : call.in_file.each(flag))
        texts.push_back(in_file.text);
    for (const std::string& text : texts) {
      const language::source written{.name = "--" + flag, .text = text};
      all.push_back({.kind = kind, .text = written});
    }
  }
  return all;
}

std::unique_ptr<study::own_model> own_model_of(const invocation& call) {
  study::verification task{.properties = properties_of(call), .fair = call.given.is_set("fair")};
  const std::string* argument = call.argument("config");
  const setting* copy = call.given.find("model");
  if (argument != nullptr && is_model_file(*argument)) {
    if (copy != nullptr)
      copy->refuse("the model is {} already", *argument);
    task.model_file = *argument;
  } else if (copy != nullptr && !task.properties.empty()) {
    task.model_file = copy->path();
  } else {
    for (const char* key : {"query", "claim", "labels", "fair"})
      if (const setting* used = call.given.find(key))
        used->refuse("this needs a model (.xta, .xml or .tck) and its queries; a protocol has its invariant");
    return nullptr;
  }
  refuse_flags_of_protocols(call);
  auto read = std::make_unique<study::own_model>(task);
  for (const std::string& warning : read->warnings())
    complain(warning);
  return read;
}

} // namespace tdmacheck::cli

#include "cli/terminal.hpp"
#include "support/destination.hpp"

#include <unistd.h>

#include <csignal>

namespace tdmacheck::cli {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_set_by(const invocation& call, std::initializer_list<std::string_view> keys,
                                   std::string_view except) {
  std::vector<fs::path> files;
  for (const std::string_view key : keys)
    if (const setting* file = call.given.find(key); file != nullptr && key != except)
      files.push_back(file->path());
  return files;
}

/// A write that fails then names its file and cause, where these signals would end the program in silence.
void report_failed_writes() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

} // namespace

std::optional<fs::path> output_file(const invocation& call, std::string_view key,
                                    std::span<const fs::path> implied_inputs) {
  const setting* output = call.given.find(key);
  if (output == nullptr)
    return std::nullopt;
  report_failed_writes();
  const destination to(output->path());
  std::error_code ignored;
  if (to.is_stream && !fs::is_regular_file(to.name, ignored))
    return to.name;

  std::vector<fs::path> others(implied_inputs.begin(), implied_inputs.end());
  for (const option& flag : call.flags)
    if (flag.names_input)
      for (const setting& input : call.given.each(flag.name))
        others.push_back(input.path());
  for (const auto& named : call.arguments)
    for (const std::string& argument : named.second)
      if (fs::exists(argument, ignored))
        others.emplace_back(argument);
  if (!to.is_stream) // Outputs can share a stream, one after the other.
    for (const fs::path& file : files_set_by(call, {"trace", "trace-above", "report", "out", "smt2"}, key))
      others.push_back(file);
  for (const fs::path& other : others)
    if (fs::equivalent(to.name, other, ignored) || to.file == follow_links(other))
      output->refuse("this command also reads or writes that file, so it would be overwritten");
  return to.name;
}

std::optional<fs::path> output_folder(const invocation& call, std::string_view key,
                                      std::string_view extension) {
  const setting* output = call.given.find(key);
  if (output == nullptr)
    return std::nullopt;
  report_failed_writes();
  fs::path named = output->path();
  if (!named.has_filename())
    named = named.parent_path();
  fs::path folder = follow_links(named);
  std::error_code cause;
  fs::create_directories(folder, cause);
  if (cause || access(folder.c_str(), W_OK | X_OK) != 0)
    output->refuse("expected a folder that can be written");
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    if (entry.path().extension() == extension)
      const destination writable(entry.path());
  return folder;
}

} // namespace tdmacheck::cli

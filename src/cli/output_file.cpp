#include "cli/terminal.hpp"

#include <algorithm>

namespace tdmacheck::cli {

namespace fs = std::filesystem;

std::optional<fs::path> output_file(const invocation& call, std::string_view key,
                                    std::span<const fs::path> implied_inputs) {
  const tdma::setting* output = call.given.find(key);
  if (output == nullptr)
    return std::nullopt;
  std::error_code ignored;
  const fs::path target = fs::weakly_canonical(fs::absolute(output->path(), ignored), ignored);
  const auto refuse_if_same = [&](const fs::path& other) {
    if (fs::equivalent(target, other, ignored) ||
        target == fs::weakly_canonical(fs::absolute(other, ignored), ignored))
      output->refuse("this command also reads or writes that file, so it would be overwritten");
  };
  for (const auto& named : call.arguments)
    for (const std::string& argument : named.second)
      if (fs::exists(argument, ignored))
        refuse_if_same(argument);
  std::ranges::for_each(implied_inputs, refuse_if_same);
  for (const char* other : {"topology", "tsn", "model", "lemmas", "trace", "trace-above", "report", "out"})
    if (const tdma::setting* file = call.given.find(other); file != nullptr && file != output)
      refuse_if_same(file->path());
  if (fs::is_directory(target, ignored) ||
      !fs::is_directory(fs::absolute(output->path(), ignored).parent_path(), ignored))
    output->refuse("expected a file in a folder that exists");
  return output->path();
}

} // namespace tdmacheck::cli

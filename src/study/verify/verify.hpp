#pragma once

#include "model/instance.hpp"
#include "protocol/definition.hpp"
#include "replay/property.hpp"

#include <filesystem>

namespace tdmacheck::study {

/// What `verify` is to decide, and about which model.
struct verification {
  std::filesystem::path model_file;
  std::optional<std::filesystem::path> query_file{};
  /// Besides those of the query file.
  std::vector<replay::property> properties{};
  /// Only weakly fair runs count, for every property.
  bool fair = false;
  /// Each is NAME=VALUE, for a global constant.
  std::vector<std::string> assignments{};
};

/// The file whose queries are asked if neither the user nor the model has any.
std::filesystem::path queries_beside(std::filesystem::path model_file);

/// What the user asks; failing that, the model's own queries, or those in a .q file of its name.
std::vector<replay::property> properties_of(const verification& task,
                                            const std::vector<language::source>& in_model);

/// `warn` hears of doubts about the model as soon as it is read, as they may explain a refusal or a long
/// wait.
protocol::answer verify(const verification& task, const protocol::request& asked,
                        const std::function<void(const std::string&)>& warn);

} // namespace tdmacheck::study

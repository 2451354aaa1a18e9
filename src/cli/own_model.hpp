#pragma once

#include "cli/commands.hpp"
#include "study/own_model/own_model.hpp"

namespace tdmacheck::cli {

/// Whether the argument that may be a configuration file is a model, by its extension.
bool is_model_file(const std::filesystem::path& argument);

/// The queries, claims and labels that are given, as flags or in a configuration file.
std::vector<replay::property> properties_of(const invocation& call);

/// The model that a call of `sweep` or `solve` is about, if that is no protocol: its argument, or a `--model`
/// with queries. Refuses the flags that only a protocol takes.
std::unique_ptr<study::own_model> own_model_of(const invocation& call);

} // namespace tdmacheck::cli

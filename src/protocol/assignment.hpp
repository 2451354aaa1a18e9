#pragma once

#include "protocol/automata.hpp"
#include "support/settings.hpp"

namespace tdmacheck::protocol {

/// One `--set NAME=VALUES`, for a global constant of a user's model.
struct assignment {
  setting written;
  std::string name;
  std::string values;
  /// An array or a struct. Its values are its elements, and no alternatives for a sweep.
  bool is_aggregate = false;
};

/// The names of the global constants, in the order of their declarations.
std::vector<std::string> constants_in(const model_file& model);

/// Refuses a name that is no constant of the model, or is set twice.
std::vector<assignment> assignments_of(const settings& given, const model_file& model);

/// An integer, `true` or `false`.
std::optional<std::int64_t> constant_value(std::string_view text);

/// The values that `given` sets. Refuses a range.
model::constants constants_of(const settings& given, const model_file& model);

/// Such as "A = 1, order = 2,0,1".
std::string text_of(const model::constants& values);

} // namespace tdmacheck::protocol

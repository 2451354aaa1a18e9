#pragma once

#include "language/typed.hpp"
#include "support/numbers.hpp"

namespace tdmacheck::protocol {

/// Published inequalities that are meant to hold exactly where a configuration is safe. A sweep tests that.
struct published_constraints {
  /// Such as "A" and "B". In lower case they name columns.
  std::vector<std::string> names{};
  /// Such as "A-B".
  std::string joint_name{};
  /// The networks that they speak of, as one noun, such as "clique". It names a column too.
  std::string scope{};
  /// On fewer nodes they are not claimed to be exact.
  std::int64_t least_nodes = 0;

  [[nodiscard]] bool exist() const { return !names.empty(); }
};

/// What a sweep must know of a protocol beside its parameters. Stored results depend on all of it.
struct sweep_scheme {
  /// The word by which a results file names the protocol. One protocol's files may have none.
  std::string mark{};
  /// Of a user's own model, which is `safe` where it satisfies them all. It has no nodes and no engines.
  std::vector<std::string> queries{};
  /// The parameters that every row has as whole numbers, however they were given. The first counts the nodes.
  std::vector<std::string> resolved_columns{};
  /// Those that every row has as they were given, or empty. Any other number has a column only if it is
  /// given.
  std::vector<std::string> given_columns{};
  /// What a check finds beside its verdict, such as the worst case of some quantity.
  std::vector<std::string> measured_columns{};
  /// The parameter without which a length cannot be a time, if there is one.
  std::string tick_rate{};
  /// The share of the time for which the radio is on, from the resolved columns. Null if they do not tell.
  double (*duty_cycle)(const std::vector<std::int64_t>& values) = nullptr;
  published_constraints constraints{};
  /// The flags whose names a user's constraint may have in place of the model's constants.
  std::map<std::string, std::string> constants_of_flags{};
  /// What a reviewer is told that the model is.
  std::string model_title{};
  /// What is checked in place of the model that the constraints were derived for.
  std::optional<language::source> users_model{};
};

/// One configuration in the terms of its protocol's scheme.
struct sweep_point {
  /// By resolved column.
  std::vector<std::int64_t> values{};
  /// By constraint: the right side minus the left, so it holds if this is positive.
  std::vector<wide> slack{};
  /// Whether its network is one that the constraints speak of.
  bool in_scope = false;
};

} // namespace tdmacheck::protocol

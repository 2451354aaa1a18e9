#pragma once

#include "language/typed.hpp"
#include "model/instance.hpp"

namespace tdmacheck::protocol {

/// A model in UPPAAL's language, read once for any number of configurations.
struct model_file {
  explicit model_file(language::source source);

  language::source text;
  language::syntax::document written;
  language::typed::document resolved;
  /// Those that the file itself holds.
  std::vector<language::source> queries;
};

/// Something that must happen in a model, or its invariant would hold for no good reason.
struct sign_of_life {
  /// Each must become true or, with `must_change`, differ from its first value at some time.
  struct witness {
    std::string expression;
    std::string node;
  };
  std::vector<witness> witnesses{};
  bool must_change = false;
  /// What it means if one does not, with {} for the nodes.
  std::string complaint{};
};

/// One configuration, as the protocol's timed automata have it.
struct automata {
  model::constants constants{};
  /// Of the constants that are arrays.
  std::map<std::string, std::vector<std::size_t>> dimensions{};
  /// A query that is satisfied exactly if the configuration is safe.
  std::string invariant{};
  /// A cheap query that reads all the names which the invariant does.
  std::string probe{};
  /// For the head of an exported model, a line each.
  std::vector<std::string> comments{};
  std::vector<sign_of_life> signs_of_life{};
};

/// The states of `system` that break `invariant`, an `A[]` query.
model::formula violation(model::instance& system, const std::string& invariant,
                         const std::string& model_name);

enum class checker : std::uint8_t { uppaal, tchecker };

/// The model with the configuration's constants, for another checker. The same input gives the same bytes.
std::string exported(const model_file& model, const automata& configured, checker to, const budget& limits);

} // namespace tdmacheck::protocol

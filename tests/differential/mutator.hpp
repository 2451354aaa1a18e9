#pragma once

#include "common/random.hpp"

#include <string>
#include <vector>

namespace tdmacheck::test {

/// A model, a proof of it, and the proof's theorem once more as a query.
struct proof_case {
  std::string model;
  std::string proof;
  std::string query;
};

enum class mutation : std::uint8_t { shadow, reorder, change, rename };
inline constexpr std::size_t mutation_kinds = 4;

/// Edits the text as a user might, knowing nothing of the product's trees. The result need not be a model.
void mutate(proof_case& subject, mutation kind, random& draw);

} // namespace tdmacheck::test

#pragma once

#include "language/typed.hpp"

#include <filesystem>

namespace tdmacheck::proof {

/// What a protocol adds to the prover. As it stands it adds nothing.
class extension {
public:
  virtual ~extension() = default;

  /// The proof of this name that comes with the program.
  [[nodiscard]] virtual std::optional<language::source> shipped_proof(const std::filesystem::path&) const {
    return std::nullopt;
  }
};

const extension& no_extension();

} // namespace tdmacheck::proof

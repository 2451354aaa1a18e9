#pragma once

#include "language/source.hpp"

#include <filesystem>
#include <optional>

namespace tdmacheck::language {

/// The file that the proof's `model` statement names, from the proof's own folder. One that is not there is
/// refused.
std::optional<std::filesystem::path> model_of_proof(const source& proof);

} // namespace tdmacheck::language

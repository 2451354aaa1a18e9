#include "proof/extension.hpp"

namespace tdmacheck::proof {

std::optional<language::source> extension::shipped_proof(const std::filesystem::path& /*name*/) const {
  return std::nullopt;
}

std::vector<std::string> extension::parameters() const { return {}; }

const background_theory* extension::theory_for(const language::typed::document& /*model*/) const {
  return nullptr;
}

std::vector<model::constants> extension::small_instances() const { return {model::constants{}}; }

std::vector<natural_range> extension::natural_ranges() const { return {}; }

std::optional<std::string> extension::in_words(const std::string& /*constant*/,
                                               const model::constants& /*values*/) const {
  return std::nullopt;
}

const extension& no_extension() {
  static const extension plain;
  return plain;
}

std::int64_t node_count(const model::constants& values) { return values.at(node_count_name).at(0); }

} // namespace tdmacheck::proof

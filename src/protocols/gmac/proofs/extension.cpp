#include "protocols/gmac/proofs/extension.hpp"

#include "protocols/gmac/shipped.hpp"

namespace tdmacheck::gmac {
namespace {

class gmac_extension final : public proof::extension {
public:
  std::optional<language::source> shipped_proof(const std::filesystem::path& name) const override {
    if (name != "gmac-clique" && name != "gmac-clique.proof" && name != "proofs/gmac-clique.proof")
      return std::nullopt;
    return language::source{"the shipped gmac-clique.proof", std::string(shipped::clique_proof)};
  }
};

} // namespace

const proof::extension& proof_extension() {
  static const gmac_extension only;
  return only;
}

} // namespace tdmacheck::gmac

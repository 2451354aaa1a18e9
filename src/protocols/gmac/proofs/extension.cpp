#include "protocols/gmac/proofs/extension.hpp"

#include "protocols/gmac/proofs/slot_theory.hpp"
#include "protocols/gmac/shipped.hpp"
#include "support/text.hpp"

namespace tdmacheck::gmac {
namespace {

/// `matrix` has a row for each sender.
std::string links_text(const std::vector<std::int64_t>& matrix, std::size_t nodes) {
  constexpr std::size_t most_listed = 40;
  std::vector<std::string> links;
  bool is_clique = true;
  for (std::size_t from = 0; from < nodes; ++from)
    for (std::size_t to = 0; to < nodes; ++to) {
      const bool is_linked = matrix[from * nodes + to] != 0;
      if (is_linked)
        links.push_back(fmt::format("{}>{}", from, to));
      if (is_linked != (from != to))
        is_clique = false;
    }
  if (is_clique)
    return "a clique";
  if (links.empty())
    return "no links";
  return "links " + enumerate(links, most_listed);
}

class gmac_extension final : public proof::extension {
public:
  std::optional<language::source> shipped_proof(const std::filesystem::path& name) const override {
    if (name != "gmac-clique" && name != "gmac-clique.proof" && name != "proofs/gmac-clique.proof")
      return std::nullopt;
    return language::source{"the shipped gmac-clique.proof", std::string(shipped::clique_proof)};
  }

  std::vector<std::string> parameters() const override {
    return {"N", "C", "n", "k0", "g", "t", "min", "max", "tsn", "link"};
  }

  const proof::background_theory* theory_for(const language::typed::document& model) const override {
    return slot_theory_for(model);
  }

  /// Every product in the model and its proof has one of these constants as a factor.
  std::vector<model::constants> small_instances() const override {
    struct size {
      std::int64_t nodes;
      std::int64_t frame;
      std::int64_t k0;
    };
    constexpr std::array sizes{size{.nodes = 3, .frame = 4, .k0 = 10}, size{.nodes = 3, .frame = 5, .k0 = 17},
                               size{.nodes = 2, .frame = 3, .k0 = 10}, size{.nodes = 4, .frame = 4, .k0 = 6},
                               size{.nodes = 1, .frame = 2, .k0 = 10}};
    // Middling, large, small and no drift.
    const std::vector<model::interval> periods{{13, 14}, {5, 6}, {38, 39}, {1, 1}};
    std::vector<model::constants> all;
    for (const size& each : sizes)
      for (const model::interval& period : periods)
        all.push_back({{"N", {each.nodes}},
                       {"C", {each.frame}},
                       {"k0", {each.k0}},
                       {"min", {period.low}},
                       {"max", {period.high}}});
    return all;
  }

  /// The definitions of PREV and M need slots within the frame.
  std::vector<proof::natural_range> natural_ranges() const override {
    return {{.constant = "tsn", .limit = "C", .includes_limit = false},
            {.constant = "n", .limit = "C"},
            {.constant = "g", .limit = "k0"},
            {.constant = "t", .limit = "k0"}};
  }

  std::optional<std::string> in_words(const std::string& constant,
                                      const model::constants& values) const override {
    const std::int64_t nodes = proof::node_count(values);
    const std::vector<std::int64_t>& numbers = values.at(constant);
    if (constant != "link" || std::ssize(numbers) != nodes * nodes)
      return std::nullopt;
    return links_text(numbers, static_cast<std::size_t>(nodes));
  }
};

} // namespace

const proof::extension& proof_extension() {
  static const gmac_extension only;
  return only;
}

} // namespace tdmacheck::gmac

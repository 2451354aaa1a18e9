#pragma once

#include "model/instance.hpp"

#include <filesystem>

namespace tdmacheck::proof {

class background_theory;

/// The constant by which a model with a background theory gives its number of nodes.
inline constexpr const char* node_count_name = "N";

/// That each value of one constant lies between 0 and the value of another.
struct natural_range {
  std::string constant;
  std::string limit;
  bool includes_limit = true;
};

/// What a protocol adds to the prover. As it stands it adds nothing, which is enough for a proof.
///
/// It must suit users' edited copies of the model too, so any constant that it names may be missing.
class extension {
public:
  virtual ~extension() = default;

  /// The proof of this name that comes with the program.
  [[nodiscard]] virtual std::optional<language::source>
  shipped_proof(const std::filesystem::path& name) const;

  /// The constants that are left open even if no assumption mentions them, in the order in which they are
  /// shown. The size of the family is left open too.
  [[nodiscard]] virtual std::vector<std::string> parameters() const;
  /// Null if there is none, or if `model` lacks what it speaks of.
  [[nodiscard]] virtual const background_theory* theory_for(const language::typed::document& model) const;

  // ---- These only choose and show counterexamples, and so cannot make a false claim proved.

  /// Values to try, the most telling first. Each may give the node count, and should fix enough constants to
  /// make the rest of a query linear.
  [[nodiscard]] virtual std::vector<model::constants> small_instances() const;
  /// Where the constants of a counterexample have to lie for it to make sense.
  [[nodiscard]] virtual std::vector<natural_range> natural_ranges() const;
  /// Words for the value of `constant`, where they read better than its numbers.
  [[nodiscard]] virtual std::optional<std::string> in_words(const std::string& constant,
                                                            const model::constants& values) const;
};

const extension& no_extension();

std::int64_t node_count(const model::constants& values);

} // namespace tdmacheck::proof

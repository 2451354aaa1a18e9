#pragma once

#include "language/syntax.hpp"

namespace tdmacheck::language {

/// The channel priorities of a model that does not list `default` among them. UPPAAL does not say which level
/// internal edges and the other channels then have. The model as written has them below all that are listed.
class unplaced_default {
public:
  /// Nothing if the model has no such priorities. `written` must outlive the result.
  static std::optional<unplaced_default> find(const syntax::document& written);

  /// How many other places `default` could have: at each level, and just above each.
  [[nodiscard]] std::size_t places() const { return 2 * levels().size(); }
  /// The model with `default` in one of them.
  [[nodiscard]] syntax::document placed(std::size_t place) const;
  [[noreturn]] void refuse() const;

private:
  unplaced_default(const syntax::document& written, std::size_t declaration)
      : written_(&written), declaration_(declaration) {}
  [[nodiscard]] const std::vector<syntax::expression>& levels() const {
    return written_->declarations[declaration_].expressions;
  }

  const syntax::document* written_;
  std::size_t declaration_;
};

} // namespace tdmacheck::language

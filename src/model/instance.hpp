#pragma once

#include "model/network.hpp"
#include "support/budget.hpp"

#include <map>

namespace tdmacheck::model {

namespace detail {
class translator;
}

/// Values that replace those of global constants; an array's row by row.
using constants = std::map<std::string, std::vector<std::int64_t>>;

/// A document checked and turned into a network. It keeps the names, so that queries can be added.
class instance {
public:
  /// `written` and `limits` must outlive the instance.
  instance(const syntax::document& written, const constants& given, const budget& limits);
  instance(instance&&) noexcept;
  ~instance();

  [[nodiscard]] const network& net() const;
  /// Adds terms to the network, so it must not be called during a search.
  formula predicate(const syntax::expression& condition, bool negated = false);
term_id integer(const syntax::expression& value);

private:
  std::unique_ptr<detail::translator> translator_;
};

} // namespace tdmacheck::model

#pragma once

#include "model/network.hpp"
#include "support/budget.hpp"

#include <functional>
#include <map>

namespace tdmacheck::model {

namespace detail {
class translator;
}

/// Values that replace those of global constants; an array's row by row.
using constants = std::map<std::string, std::vector<std::int64_t>>;

using location_test = std::function<bool(process_id, const location&)>;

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
  /// Some process is at a location that passes the test.
  formula some_at(const location_test& wanted);
  formula all_at(const location_test& wanted);
  formula all_of(std::vector<formula> parts);
  formula negation(formula positive);

  /// Adds the template `name` as the network's observer. A trace observer gets a last location, which every
  /// event that it does not expect leads to.
  void observe(const syntax::identifier& name, observer::form kind);
  /// Adds a clock that the model does not touch, and gives the condition that it has reached `period`.
  formula add_timer(std::int64_t period);

private:
  std::unique_ptr<detail::translator> translator_;
};

} // namespace tdmacheck::model

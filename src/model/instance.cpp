#include "model/instance.hpp"

#include "model/detail/translator.hpp"

namespace tdmacheck::model {

instance::instance(const syntax::document& written, const constants& given, const budget& limits)
    : translator_(std::make_unique<detail::translator>(limits)) {
  translator_->translate(written, given);
}

instance::instance(instance&&) noexcept = default;
instance::~instance() = default;

const network& instance::net() const { return translator_->result(); }

formula instance::predicate(const syntax::expression& condition, bool negated) {
  return translator_->query_predicate(condition, negated);
}

term_id instance::integer(const syntax::expression& value) { return translator_->query_integer(value); }

formula instance::some_at(const location_test& wanted) { return translator_->located(false, wanted); }
formula instance::all_at(const location_test& wanted) { return translator_->located(true, wanted); }
formula instance::all_of(std::vector<formula> parts) {
  return translator_->builder().junction(formula::form::all, std::move(parts));
}
formula instance::negation(formula positive) { return translator_->builder().negation(std::move(positive)); }
void instance::observe(const syntax::identifier& name, observer::form kind) {
  translator_->add_observer(name, kind);
}
formula instance::add_timer(std::int64_t period) { return translator_->add_timer(period); }

} // namespace tdmacheck::model

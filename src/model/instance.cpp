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

} // namespace tdmacheck::model

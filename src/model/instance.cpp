#include "model/instance.hpp"

#include "language/resolve.hpp"
#include "model/detail/translator.hpp"

#include <fmt/format.h>

namespace tdmacheck::model {
namespace {

/// A run-time error in what is evaluated while translating is a mistake in the input.
template <class Work>
auto refusing_faults(const Work& work) try {
  return work();
} catch (const fault& failure) {
  throw input_error("{}", failure.what());
}

} // namespace

std::string process_name(const std::string& listed, std::span<const std::int64_t> arguments) {
  if (arguments.empty())
    return listed;
  return fmt::format("{}({})", listed, fmt::join(arguments, ","));
}

instance::instance(const typed::document& resolved, const constants& given, const budget& limits,
                   std::size_t default_place)
    : resolved_(&resolved), translator_(std::make_unique<detail::translator>(limits, default_place)) {
  refusing_faults([&] { translator_->translate(resolved, given); });
}

instance::instance(instance&&) noexcept = default;
instance::~instance() = default;

const network& instance::net() const { return translator_->result(); }

formula instance::predicate(const syntax::expression& condition, bool negated) {
  return predicate(language::resolve_in_query(condition, *resolved_, query_nodes_), negated);
}

formula instance::predicate(const typed::expression& condition, bool negated) {
  formula holds = refusing_faults([&] { return translator_->query_predicate(condition); });
  if (negated)
    return negation(std::move(holds));
  return holds;
}

step_predicate instance::predicate_on_step(const typed::expression& condition, const typed::symbol& actor,
                                           std::int64_t node) {
  return refusing_faults([&] { return translator_->query_on_step(condition, actor, node); });
}

term_id instance::integer(const syntax::expression& value) {
  const typed::expression resolved = language::resolve_in_query(value, *resolved_, query_nodes_);
  return refusing_faults([&] { return translator_->query_integer(resolved); });
}

formula instance::some_at(const location_test& wanted) { return translator_->located(false, wanted); }
formula instance::all_at(const location_test& wanted) { return translator_->located(true, wanted); }
formula instance::all_of(std::vector<formula> parts) {
  return translator_->builder().junction(formula::form::all, std::move(parts));
}
formula instance::negation(formula positive) { return translator_->builder().negation(std::move(positive)); }
void instance::observe(const syntax::identifier& name, observer::form kind) {
  const typed::symbol& named = language::resolve_observer(name, *resolved_);
  refusing_faults([&] { translator_->add_observer(named, kind); });
}
void instance::leave_out_meta_variables(const goal& wanted) { translator_->leave_out_meta_variables(wanted); }
formula instance::add_timer(std::int64_t period) { return translator_->add_timer(period); }

} // namespace tdmacheck::model

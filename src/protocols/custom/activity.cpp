#include "protocols/custom/activity.hpp"

#include "language/uppaal/reader.hpp"
#include "support/text.hpp"

namespace tdmacheck::custom {
namespace {

namespace syntax = language::syntax;

/// The witness is not 0 or, if it must change, no longer what it was at first.
model::formula condition_of(const protocol::sign_of_life& sign, const protocol::sign_of_life::witness& shown,
                            model::instance& system) try {
  const syntax::expression witness =
      language::read_query({"the invariant", "E<> " + shown.expression}).operands[0];
  syntax::expression idle{.where = witness.where};
  if (sign.must_change) {
    const model::term_id value = system.integer(witness);
    idle.value = model::machine(system.net().code, system.net().initial_memory).value(value);
  }
  return system.predicate(syntax::make(syntax::op::not_equal, witness.where, {witness, idle}));
} catch (const model::fault& failure) {
  throw input_error("{}", failure.what());
}

} // namespace

activity::activity(model::instance& system, std::span<const protocol::sign_of_life> signs) : signs_(signs) {
  for (const protocol::sign_of_life& sign : signs)
    for (const protocol::sign_of_life::witness& each : sign.witnesses)
      watches_.push_back({.sign = &sign, .node = &each.node, .is_shown = condition_of(sign, each, system)});
}

std::vector<explore::sought> activity::goals() const {
  std::vector<explore::sought> all;
  all.reserve(watches_.size());
  for (const watch& each : watches_)
    all.push_back({.holds = each.is_shown, .wanted = explore::sought::interest::incidental});
  return all;
}

std::optional<std::string> activity::what_never_happens() const {
  for (const protocol::sign_of_life& sign : signs_) {
    std::vector<std::string> nodes;
    for (const watch& each : watches_)
      if (each.sign == &sign && !each.is_seen)
        nodes.push_back(*each.node);
    if (!nodes.empty())
      return fmt::format(fmt::runtime(sign.complaint),
                         (nodes.size() == 1 ? "node " : "nodes ") + enumerate(nodes));
  }
  return std::nullopt;
}

} // namespace tdmacheck::custom

#include "protocols/custom/activity.hpp"

#include "language/uppaal/reader.hpp"
#include "support/text.hpp"

namespace tdmacheck::custom {

activity::activity(model::instance& system, std::span<const protocol::sign_of_life> signs) : signs_(signs) {
  for (const protocol::sign_of_life& sign : signs)
    for (const protocol::sign_of_life::witness& each : sign.witnesses) {
      watch& added = watches_.emplace_back();
      added.sign = &sign;
      added.node = &each.node;
      added.term =
          system.integer(language::read_query({"the invariant", "E<> " + each.expression}).operands[0]);
    }
  model::machine initial(system.net().code, system.net().initial_memory);
  try {
    for (watch& each : watches_)
      if (each.sign->must_change)
        each.idle_value = initial.value(each.term);
  } catch (const model::fault& failure) {
    throw input_error("{}", failure.what());
  }
}

void activity::observe(model::machine& state) {
  for (watch& each : watches_)
    if (!each.is_seen && state.value(each.term) != each.idle_value)
      each.is_seen = true;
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

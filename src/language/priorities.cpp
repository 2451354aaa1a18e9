#include "language/priorities.hpp"

namespace tdmacheck::language {

void refuse_missing_default(const typed::priority_order& order) {
  order.where.refuse(
      "these priorities omit 'default', the level of internal edges and unlisted channels, and "
      "the answer may depend on it; list it, as in 'chan priority default < ...'");
}

const typed::priority_order* priorities_without_default(const typed::document& model) {
  // UPPAAL's manual allows one declaration, a global one. Between several, nothing but `default` is in
  // common.
  for (const typed::listed_process& listed : model.system)
    for (const typed::priority_order& order : listed.named->maker->body->locals.priorities)
      if (!order.default_level)
        refuse_missing_default(order);
  for (const typed::priority_order& order : model.globals.priorities) {
    if (order.default_level)
      continue;
    if (model.globals.priorities.size() > 1)
      refuse_missing_default(order);
    return &order;
  }
  return nullptr;
}

} // namespace tdmacheck::language

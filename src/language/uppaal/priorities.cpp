#include "language/uppaal/priorities.hpp"

#include <algorithm>
#include <cassert>

namespace tdmacheck::language {
namespace {

bool is_priorities(const syntax::declaration& declared) {
  return declared.kind == syntax::declaration::form::priorities;
}

/// The grammar writes `default` as a literal.
bool omits_default(const syntax::declaration& declared) {
  return is_priorities(declared) &&
         std::ranges::none_of(declared.expressions, [](const syntax::expression& level) {
           return std::ranges::count(level.operands, syntax::op::literal, &syntax::expression::kind) != 0;
         });
}

[[noreturn]] void refuse_omission(const syntax::declaration& declared) {
  declared.expressions.front().where.refuse("these priorities omit 'default', the level of internal edges "
                                            "and unlisted channels, and the answer may "
                                            "depend on it; list it, as in 'chan priority default < ...'");
}

} // namespace

std::optional<unplaced_default> unplaced_default::find(const syntax::document& written) {
  const std::vector<syntax::declaration>& globals = written.declarations;
  // UPPAAL's manual allows one declaration, a global one. Between several, nothing but `default` is in
  // common.
  for (const syntax::declaration& declared : globals)
    if (const auto local = std::ranges::find_if(declared.locals, omits_default);
        local != declared.locals.end())
      refuse_omission(*local);
  const auto found = std::ranges::find_if(globals, omits_default);
  if (found == globals.end())
    return std::nullopt;
  if (std::ranges::count_if(globals, is_priorities) > 1)
    refuse_omission(*found);
  return unplaced_default(written, static_cast<std::size_t>(found - globals.begin()));
}

syntax::document unplaced_default::placed(std::size_t place) const {
  assert(place < places());
  syntax::document result = *written_;
  std::vector<syntax::expression>& all = result.declarations[declaration_].expressions;
  auto level = all.begin() + static_cast<std::ptrdiff_t>(place / 2);
  const position where = level->where;
  if (place % 2 == 1)
    level = all.insert(level + 1, syntax::make(syntax::op::list, where));
  level->operands.push_back(syntax::make(syntax::op::literal, where));
  return result;
}

void unplaced_default::refuse() const { refuse_omission(written_->declarations[declaration_]); }

} // namespace tdmacheck::language

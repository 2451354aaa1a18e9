#include "language/resolver/resolver.hpp"

#include "support/text.hpp"

namespace tdmacheck::language::detail {
namespace {

struct sized_integer {
  const char* name;
  std::int64_t low;
  std::int64_t high;
  /// Null where UPPAAL has no such constant.
  const char* low_name;
  const char* high_name;
};

constexpr std::array sized_integers{
    sized_integer{"int8_t", INT8_MIN, INT8_MAX, "INT8_MIN", "INT8_MAX"},
    sized_integer{"uint8_t", 0, UINT8_MAX, nullptr, "UINT8_MAX"},
    sized_integer{"int16_t", INT16_MIN, INT16_MAX, "INT16_MIN", "INT16_MAX"},
    sized_integer{"uint16_t", 0, UINT16_MAX, nullptr, "UINT16_MAX"},
    sized_integer{"int32_t", INT32_MIN, INT32_MAX, "INT32_MIN", "INT32_MAX"},
};

constexpr std::array real_functions{
    "random", "random_normal", "random_poisson", "fabs", "sqrt",  "pow",  "exp",  "ln",  "log", "sin",
    "cos",    "tan",           "floor",          "ceil", "round", "fmin", "fmax", "fmod"};

} // namespace

const symbol& resolver::lookup(const std::string& name, const position& where, const scope& in) {
  if (const symbol* found = in.find(name))
    return *found;
  if (name == "break" || name == "continue" || name == "switch")
    where.refuse("'{}' is not supported", name);
  std::vector<std::string> known;
  for (const scope* each = &in; each != nullptr; each = each->outer)
    for (const auto& entry : each->names)
      known.push_back(entry.first);
  where.refuse("'{}' is not declared; the nearest name is '{}'", name, nearest(name, known));
}

const symbol* resolver::define(symbol declared, scope& in) {
  declared.owner = owner;
  const symbol* added = &nodes_.symbols.emplace_back(std::move(declared));
  if (!in.names.emplace(added->name, added).second)
    added->where.refuse("'{}' is declared twice", added->name);
  return added;
}

const scope* resolver::predefined_names() {
  using form = typed::type::form;
  scope& names = nodes_.scopes.emplace_back();
  const auto add_number = [&](const char* name, std::int64_t value) {
    if (name != nullptr)
      abbreviate({.name = name}, typed::literal(value), names);
  };
  for (const sized_integer& each : sized_integers) {
    const typed::type* values = range_type(typed::literal(each.low), typed::literal(each.high), {});
    define({.kind = symbol::role::type, .name = each.name, .of = values}, names);
    add_number(each.low_name, each.low);
    add_number(each.high_name, each.high);
  }
  const auto add_function = [&](const char* name, form result) {
    define({.kind = symbol::role::built_in, .name = name, .of = typed::basic_type(result)}, names);
  };
  add_function("assert", form::nothing);
  add_function("abs", form::integer);
  for (const char* name : real_functions)
    add_function(name, form::real);
  return &names;
}

} // namespace tdmacheck::language::detail

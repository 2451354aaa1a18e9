#include "language/resolver/resolver.hpp"

#include "language/resolver/doubles.hpp"
#include "support/text.hpp"

#include <cfloat>
#include <cmath>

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

constexpr std::array random_functions{"random",         "normal",         "random_normal",
                                      "random_poisson", "random_arcsine", "random_beta",
                                      "random_gamma",   "random_tri",     "random_weibull"};

struct real_constant {
  const char* name;
  double value;
};

constexpr std::array real_constants{
    real_constant{"FLT_MIN", FLT_MIN},
    real_constant{"FLT_MAX", FLT_MAX},
    real_constant{"DBL_MIN", DBL_MIN},
    real_constant{"DBL_MAX", DBL_MAX},
    real_constant{"M_PI", M_PI},
    real_constant{"M_PI_2", M_PI_2},
    real_constant{"M_PI_4", M_PI_4},
    real_constant{"M_E", M_E},
    real_constant{"M_LOG2E", M_LOG2E},
    real_constant{"M_LOG10E", M_LOG10E},
    real_constant{"M_LN2", M_LN2},
    real_constant{"M_LN10", M_LN10},
    real_constant{"M_1_PI", M_1_PI},
    real_constant{"M_2_PI", M_2_PI},
    real_constant{"M_2_SQRTPI", M_2_SQRTPI},
    real_constant{"M_SQRT2", M_SQRT2},
    real_constant{"M_SQRT1_2", M_SQRT1_2},
};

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
  const auto add_function = [&](std::string_view name, form result) {
    define({.kind = symbol::role::built_in, .name = std::string(name), .of = typed::basic_type(result)},
           names);
  };
  add_function("assert", form::nothing);
  add_function("abs", form::integer);
  for (const char* name : random_functions)
    add_function(name, form::real);
  for (const math_function& each : math_functions())
    if (each.name.find_first_of("+-*/<=>") == std::string_view::npos)
      add_function(each.name, form::real);
  for (const real_constant& each : real_constants)
    abbreviate({.name = each.name}, real_literal(each.value, {}), names);
  define({.kind = symbol::role::type, .name = "string", .of = typed::basic_type(form::text)}, names);
  return &names;
}

} // namespace tdmacheck::language::detail

#include "language/mathematics.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>

namespace tdmacheck::language {
namespace {

using yield = math_function::yield;

template <double (*Function)(double)>
double unary(double x, double /*unused*/, double /*unused*/) {
  return Function(x);
}

template <double (*Function)(double, double)>
double binary(double x, double y, double /*unused*/) {
  return Function(x, y);
}

/// The resolver lets only an integer be the exponent.
double scaled(double x, double exponent, double /*unused*/) {
  return std::ldexp(x, static_cast<int>(std::clamp<double>(exponent, INT_MIN, INT_MAX)));
}

/// `std::lgamma` writes a global variable, and a search has several threads.
double log_gamma(double x, double /*unused*/, double /*unused*/) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

constexpr std::array functions{
    math_function{"+", 2, [](double x, double y, double) { return x + y; }},
    math_function{"-", 2, [](double x, double y, double) { return x - y; }},
    math_function{"*", 2, [](double x, double y, double) { return x * y; }},
    math_function{"/", 2, [](double x, double y, double) { return x / y; }},
    math_function{"<", 2, [](double x, double y, double) -> double { return x < y; }, yield::boolean},
    math_function{"<=", 2, [](double x, double y, double) -> double { return x <= y; }, yield::boolean},
    math_function{"==", 2, [](double x, double y, double) -> double { return x == y; }, yield::boolean},
    math_function{"!=", 2, [](double x, double y, double) -> double { return x != y; }, yield::boolean},
    math_function{">=", 2, [](double x, double y, double) -> double { return x >= y; }, yield::boolean},
    math_function{">", 2, [](double x, double y, double) -> double { return x > y; }, yield::boolean},
    math_function{"unary -", 1, [](double x, double, double) { return -x; }},
    math_function{"fint", 1, [](double x, double, double) { return x; }, yield::integer},
    math_function{"ilogb", 1, [](double x, double, double) { return std::logb(x); }, yield::integer},
    math_function{"signbit", 1, [](double x, double, double) -> double { return std::signbit(x); },
                  yield::boolean},
    math_function{"isfinite", 1, [](double x, double, double) -> double { return std::isfinite(x); },
                  yield::boolean},
    math_function{"isinf", 1, [](double x, double, double) -> double { return std::isinf(x); },
                  yield::boolean},
    math_function{"isnan", 1, [](double x, double, double) -> double { return std::isnan(x); },
                  yield::boolean},
    math_function{"isnormal", 1, [](double x, double, double) -> double { return std::isnormal(x); },
                  yield::boolean},
    math_function{"isunordered", 2,
                  [](double x, double y, double) -> double { return std::isunordered(x, y); },
                  yield::boolean},
    math_function{"fma", 3, [](double x, double y, double z) { return std::fma(x, y, z); }},
    math_function{"ldexp", 2, scaled},
    math_function{"lgamma", 1, log_gamma},
    math_function{"ln", 1, unary<std::log>},
    math_function{"log", 1, unary<std::log10>}, // So says UPPAAL's manual, unlike C.
    math_function{"fabs", 1, unary<std::fabs>},
    math_function{"exp", 1, unary<std::exp>},
    math_function{"exp2", 1, unary<std::exp2>},
    math_function{"expm1", 1, unary<std::expm1>},
    math_function{"log10", 1, unary<std::log10>},
    math_function{"log2", 1, unary<std::log2>},
    math_function{"log1p", 1, unary<std::log1p>},
    math_function{"sqrt", 1, unary<std::sqrt>},
    math_function{"cbrt", 1, unary<std::cbrt>},
    math_function{"sin", 1, unary<std::sin>},
    math_function{"cos", 1, unary<std::cos>},
    math_function{"tan", 1, unary<std::tan>},
    math_function{"asin", 1, unary<std::asin>},
    math_function{"acos", 1, unary<std::acos>},
    math_function{"atan", 1, unary<std::atan>},
    math_function{"sinh", 1, unary<std::sinh>},
    math_function{"cosh", 1, unary<std::cosh>},
    math_function{"tanh", 1, unary<std::tanh>},
    math_function{"asinh", 1, unary<std::asinh>},
    math_function{"acosh", 1, unary<std::acosh>},
    math_function{"atanh", 1, unary<std::atanh>},
    math_function{"erf", 1, unary<std::erf>},
    math_function{"erfc", 1, unary<std::erfc>},
    math_function{"tgamma", 1, unary<std::tgamma>},
    math_function{"ceil", 1, unary<std::ceil>},
    math_function{"floor", 1, unary<std::floor>},
    math_function{"trunc", 1, unary<std::trunc>},
    math_function{"round", 1, unary<std::round>},
    math_function{"logb", 1, unary<std::logb>},
    math_function{"fmod", 2, binary<std::fmod>},
    math_function{"fmax", 2, binary<std::fmax>},
    math_function{"fmin", 2, binary<std::fmin>},
    math_function{"fdim", 2, binary<std::fdim>},
    math_function{"pow", 2, binary<std::pow>},
    math_function{"hypot", 2, binary<std::hypot>},
    math_function{"atan2", 2, binary<std::atan2>},
    math_function{"nextafter", 2, binary<std::nextafter>},
    math_function{"copysign", 2, binary<std::copysign>},
};

} // namespace

std::span<const math_function> math_functions() { return functions; }

std::optional<math_id> find_math_function(std::string_view name) {
  const auto* const found = std::ranges::find(functions, name, &math_function::name);
  if (found == functions.end())
    return std::nullopt;
  return static_cast<math_id>(found - functions.begin());
}

} // namespace tdmacheck::language

#include "common/random.hpp"
#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <vector>

using namespace tdmacheck;

namespace {

/// Writes functions on doubles in the part of UPPAAL's language that is C++ as well.
class random_code {
public:
  explicit random_code(std::uint64_t seed) : draw_(seed) {}

  std::string function(int number) {
    std::string body;
    for (int k = 0; k < 3; ++k)
      body += statement(2);
    const std::string result = real(2);
    ++functions_;
    return fmt::format("double f{}(int i, double a) {{ double b = i; double row[2] = {{0.25, a}}; int k;"
                       "pair p = {{i, 1.5}}; pair q = origin; {} return a + b + row[1] + q.w + {}; }}\n",
                       number, body, result);
  }

private:
  std::string pick(const std::vector<const char*>& from) {
    return from[draw_.between<std::size_t>(0, std::ssize(from) - 1)];
  }

  /// Fills each of the pattern's gaps with a random part, from left to right.
  std::string filled(const std::string& pattern, int depth) {
    std::string text;
    for (const char letter : pattern)
      switch (letter) {
      case 'R': text += real(depth - 1); break;
      case 'I': text += integer(depth - 1); break;
      case 'T': text += test(depth - 1); break;
      case 'S': text += statement(depth - 1); break;
      case 'V': text += pick({"a", "b", "row[i & 1]", "p.w", "q.w"}); break;
      default: text += letter;
      }
    return text;
  }

  std::string real(int depth) {
    if (depth <= 0)
      return pick({"a", "b", "p.w", "row[i & 1]", "table[i & 1]", "never_written", "0.1", "2.5", "1e-3",
                   "M_PI", "M_SQRT1_2", "M_LN10"});
    if (draw_.one_in(4))
      return pick({"fabs",  "exp",    "exp2",   "expm1", "ln",    "log",   "log10", "log2",
                   "log1p", "sqrt",   "cbrt",   "sin",   "cos",   "tan",   "asin",  "acos",
                   "atan",  "sinh",   "cosh",   "tanh",  "asinh", "acosh", "atanh", "erf",
                   "erfc",  "tgamma", "lgamma", "ceil",  "floor", "trunc", "round", "logb"}) +
             filled("(R)", depth);
    if (draw_.one_in(5))
      return pick({"fmod", "fmax", "fmin", "fdim", "pow", "hypot", "atan2", "nextafter", "copysign"}) +
             filled("(R, R)", depth);
    if (functions_ > 0 && draw_.one_in(10))
      return filled("f0(i, R)", depth);
    return filled(pick({"(R + R)", "(R - R)", "(R * R)", "(R / R)", "(I / 2 * R)", "(R / I)", "(I - R)",
                        "(- R)", "(T ? R : I)", "fma(R, R, R)", "ldexp(R, i)", "pow(R, 2)"}),
                  depth);
  }

  std::string integer(int depth) {
    if (depth <= 0)
      return pick({"i", "3", "p.n", "(i * i)"});
    return filled(pick({"fint(fmax(-99.5, fmin(99.5, R)))", "(I + I)", "(T ? I : 7)"}), depth);
  }

  std::string test(int depth) {
    return filled(pick({"(R < R)", "(R <= I)", "(R == R)", "(R != R)", "(I >= R)", "(R > R && R > 0)",
                        "isnan(R)", "isfinite(R)"}),
                  depth);
  }

  std::string statement(int depth) {
    if (depth <= 0)
      return filled(pick({"V = R;", "V += I;", "V *= R;", "V /= R;", "V++;", "halve(V);", "q = p;"}), 3);
    return filled(
        pick({"S S", "if (T) { S } else { S }", "if (T) return R;", "for (k = 0; k < 3; k++) V -= R;"}),
        depth);
  }

  test::random draw_;
  int functions_ = 0;
};

const char* const shared_declarations = R"(
typedef struct { int n; double w; } pair;
const pair origin = {1, 0.75};
const double table[2] = {0.3, 4};
double never_written = 1.0 / 3;
void halve(double& x) { x = x / 2; }
)";

const char* const compiler_prelude = R"text(#include <math.h>
#include <stdio.h>
#define log(x) log10(x)
double ln(double x) { return (log)(x); }
int fint(double x) { return (int)x; }
void print(const char* call, double x) {
  if (isnan(x)) printf("isnan(%s)", call);
  else if (isinf(x)) printf("%s == %d / 0.0", call, x > 0 ? 1 : -1);
  else printf("%s == %.17e", call, x);
}
)text";

/// With the variable n a call is evaluated during the search, and with a number while translating.
constexpr const char* prints_a_query = R"text(
  printf("A[] "); print("f{0}(2, 0.5)", f{0}(2, 0.5));
  for (int n = -3; n <= 3; ++n) {{
    printf(" && (n != %d || ", n); print("f{0}(n, n * 0.3)", f{0}(n, n * 0.3)); printf(")");
  }}
  puts("");
)text";

} // namespace

TEST_CASE("random functions on doubles give what a C++ compiler makes of the same text") {
  constexpr int functions = 100;
  random_code code(1);
  std::string declarations = shared_declarations;
  std::string printing;
  for (int f = 0; f < functions; ++f) {
    declarations += code.function(f);
    printing += fmt::format(prints_a_query, f);
  }
  const test::workspace here;
  here.write("oracle.cpp", compiler_prelude + declarations + "int main() {" + printing + "}");
  const test::finished oracle =
      here.shell("c++ -w -fno-builtin -ffp-contract=off oracle.cpp && ./a.out >m.q");
  REQUIRE_MESSAGE(oracle.status == 0, oracle.err);
  here.write("m.xta", declarations + "int n; process P() { state a; init a;"
                                     "trans a -> a { select v : int[-3, 3]; assign n = v; }; } system P;");
  const test::finished checked = here.run("verify m.xta m.q --threads 1 >answers");
  CHECK_MESSAGE(checked.status == 0, checked.err, here.shell("grep -v ^satisfied answers").out);
  CHECK(std::stoi(here.shell("grep -c ^satisfied answers").out) == functions);
}

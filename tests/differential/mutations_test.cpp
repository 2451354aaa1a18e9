#include "common/environment.hpp"
#include "common/workspace.hpp"
#include "differential/mutator.hpp"
#include "language/resolve.hpp"
#include "language/uppaal/reader.hpp"
#include "proof/prover.hpp"
#include "study/verify/decide.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck;
using namespace tdmacheck::test;

namespace {

/// A lock behind a function, with a fixed constant and updates whose order matters.
const proof_case lock{R"(
const int N = 2;
const int A = 1;
const int B = 2;
const int K = 1;
typedef int[0, N - 1] node;
int[-9, 9] inside;
int[-9, 9] copy;
bool may_enter() { return copy < K; }
int plus(int amount) { return inside + amount; }
process P(const node i) {
  clock x;
  state out, in { x <= B };
  init out;
  trans out -> in { guard may_enter() && x >= A; assign inside = plus(1), copy = inside, x = 0; },
        in -> out { guard x >= A; assign inside -= 1, copy = inside; };
}
system P;
)",
                      R"(
assume bounds: 0 < A && A <= B;
invariant I(i, j): copy == inside && (inside == 0 || inside == 1) && (P(i).in imply inside == 1)
                   && (P(i).in && P(j).in imply i == j);
theorem Safe(i, j): P(i).in && P(j).in imply i == j;
)",
                      "A[] forall (i : node) forall (j : node) P(i).in && P(j).in imply i == j"};

/// Two templates that hear one broadcast, of which the second reads what the first wrote.
const proof_case beacon{
    R"(
const int N = 2;
const int A = 1;
const int B = 2;
const int K = 1;
typedef int[0, N - 1] node;
bool phase;
bool heard[N];
bool kept[N];
broadcast chan beat[N];
process S(const node i) {
  clock x;
  state wait { x <= B }, go;
  urgent go;
  init wait;
  trans wait -> go { guard x >= A; assign x = 0; },
        go -> wait { guard x < K; sync beat[i]!; assign phase = !phase, heard[i] = phase; };
}
process R(const node i) {
  state s; init s;
  trans s -> s { select j : node; guard j != i; sync beat[j]?; assign heard[i] = phase; };
}
process T(const node i) {
  state s; init s;
  trans s -> s { select j : node; sync beat[j]?; assign kept[i] = false, kept[i] = heard[i]; };
}
system S, R, T;
)",
    R"(
assume bounds: 0 < A && A <= B;
invariant I(i): heard[i] == phase && kept[i] == phase && S(i).x <= B && (S(i).go imply S(i).x == 0);
theorem Safe(i, j): kept[i] == heard[j] && (S(i).go imply S(i).x == 0);
)",
    "A[] forall (i : node) forall (j : node) kept[i] == heard[j] && (S(i).go imply S(i).x == 0)"};

proof_case fischer() {
  return {"\n" + shipped("tests/regressions/models/fischer.xta"),
          shipped("tests/regressions/models/fischer.proof"),
          "A[] forall (i : node) forall (j : node) P(i).cs && P(j).cs imply i == j"};
}

proof_case shipped_case(const std::string& name) {
  const auto text_of = [](const std::string& file) {
    return language::without_comments({file, shipped(file)});
  };
  const std::string queries = "models/" + name + ".q";
  return {.model = text_of("models/" + name + ".xta"),
          .proof = text_of("proofs/" + name + ".proof"),
          .query = language::split_queries({queries, shipped(queries)}).at(0).text};
}

/// By `verify`, on instances that meet the assumptions, and with none of the prover's code.
bool is_false(const proof_case& subject, const model::constants& values) try {
  const budget unlimited;
  const language::source text{"m.xta", subject.model};
  const replay::property asked{.text = {"query", subject.query}};
  const study::loaded_model instance{
      .text = text, .resolved = language::resolve(language::read_xta(text)), .constants = values};
  const auto results = study::decide_all(instance, {&asked, 1}, {.max_visited = 20'000}, unlimited);
  return results[0].verdict == study::property_result::answer::violated;
} catch (const input_error&) {
  return false;
}

/// Unset if it is refused. A disagreement that the prover's own second opinion finds is thrown.
std::optional<bool> is_proved(const proof_case& subject) try {
  const proof::script script({"p.proof", subject.proof}, language::read_xta({"m.xta", subject.model}));
  return std::ranges::all_of(proof::prove(script, {}, {}).theorems,
                             [](const proof::obligation& o) { return o.state == proof::status::proved; });
} catch (const input_error&) {
  return std::nullopt;
}

void check_mutants(const std::vector<proof_case>& originals, const std::vector<model::constants>& instances,
                   std::uint64_t usual_cases) {
  const auto is_ever_false = [&](const proof_case& subject) {
    return std::ranges::any_of(instances,
                               [&](const model::constants& values) { return is_false(subject, values); });
  };
  for (const proof_case& original : originals) {
    REQUIRE(is_proved(original) == true);
    REQUIRE_FALSE(is_ever_false(original));
  }
  const std::uint64_t cases = test::number_from_environment("TDMACHECK_CASES", usual_cases);
  const std::uint64_t first = test::number_from_environment("TDMACHECK_SEED", 1);
  std::uint64_t proved = 0;
  std::uint64_t caught = 0;
  std::uint64_t refused = 0;
  for (std::uint64_t seed = first; seed < first + cases; ++seed) {
    test::random draw(seed);
    proof_case subject = originals[seed % originals.size()];
    for (std::int64_t left = draw.between(1, 2); left > 0; --left)
      mutate(subject, draw.between<mutation>(0, mutation_kinds - 1), draw);
    INFO("seed ", seed, subject.model, subject.proof);
    const std::optional<bool> holds = is_proved(subject);
    const bool fails = is_ever_false(subject);
    CHECK_FALSE((holds == true && fails));
    proved += holds == true ? 1 : 0;
    caught += holds == false && fails ? 1 : 0;
    refused += holds ? 0 : 1;
  }
  MESSAGE(cases, " models: ", proved, " proved, ", caught, " false and not proved, ", refused, " refused");
  CHECK(proved > cases / 10);
  CHECK(caught > cases / 20);
}

} // namespace

TEST_CASE("no mutated model has a theorem that is proved and false") {
  check_mutants({lock, beacon, lock, beacon, fischer()},
                {{{"N", {2}}, {"A", {1}}, {"B", {1}}},
                 {{"N", {3}}, {"A", {2}}, {"B", {2}}},
                 {{"N", {2}}, {"A", {1}}, {"B", {3}}}},
                100);
}

TEST_CASE("no mutant of a shipped family has a theorem that is proved and false") {
  check_mutants({shipped_case("fischer"), shipped_case("beacon")}, {{{"N", {1}}}, {{"N", {2}}}, {{"N", {3}}}},
                40);
}

#include "common/random.hpp"
#include "common/workspace.hpp"
#include "support/text.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck;
using nlohmann::json;

namespace {

/// Python reads the printed formulas as they are, and its operators build SMT-LIB's terms.
constexpr const char* to_smt = R"py(import sys
class T(str):
    def op(name, swap=False):
        return lambda a, b: T(f"({name} {b} {a})" if swap else f"({name} {a} {b})")
    __add__, __sub__, __mul__, __rmul__, __lt__ = op("+"), op("-"), op("*"), op("*", True), op("<")
names = {name: T(name.upper()) for name in "k0 g t min max".split()}
for line in sys.stdin:
    print(eval(line, names))
)py";

std::vector<std::string> smt_terms(const test::workspace& w, const std::vector<std::string>& formulas) {
  w.write("to_smt.py", to_smt);
  w.write("formulas", join(formulas, "\n"));
  return split(w.shell("python3 to_smt.py <formulas").out, "\n");
}

/// Over the reals, under the side conditions.
std::string z3_says(const test::workspace& w, const std::string& claim) {
  w.write("claim.smt2", R"((declare-const K0 Real) (declare-const G Real) (declare-const T Real)
    (define-fun MIN () Real 1.0) (declare-const MAX Real)
    (assert (and (<= MIN MAX) (>= G 1) (>= T 1) (<= (+ G T 2) K0))) (assert )" +
                            claim + ") (check-sat)");
  return std::string(trim(w.shell("z3 -T:20 claim.smt2").out));
}

std::vector<std::string> formulas_in(const json& result) {
  std::vector<std::string> all;
  for (const json& each : result.at("constraints"))
    all.push_back(each.at("formula"));
  return all;
}

/// Writes a connected network; returns the flags for it, with random slots and faults.
std::string random_network(const test::workspace& w, test::random& draw) {
  const auto nodes = draw.between<int>(3, 9);
  std::string links = "source,target\n";
  std::vector<std::string> tsn;
  for (int node = 0; node < nodes; ++node) {
    tsn.insert(tsn.begin() + draw.between(0, node), std::to_string(node));
    for (std::int64_t count = draw.between(1, 2); node > 0 && count > 0; --count)
      links += fmt::format("{},{}\n", draw.between(0, node - 1), node);
  }
  w.write("links.csv", links);
  return fmt::format("--topology links.csv --tsn {} --frame {} --losses {} --failures {}", join(tsn, ","),
                     draw.between(nodes, 20), draw.between(0, 2), draw.one_in(4) ? 1 : 0);
}

} // namespace

TEST_CASE("constraints: on a clique Z3 finds them equivalent to C1-C3") {
  const test::workspace w;
  for (const auto& [flags, longest_gap] :
       std::map<std::string, int>{{"--nodes 3 --frame 1129", 1127},
                                  {"--nodes 5 --frame 5", 1},
                                  {"--nodes 4 --tsn 9,1,2,12 --frame 15", 7}}) {
    const std::vector<std::string> derived =
        smt_terms(w, formulas_in(json::parse(w.run("constraints --json " + flags).out)));
    const std::vector<std::string> published =
        smt_terms(w, {fmt::format("{0}*k0*max < ({1}*k0 - g - 2)*min", longest_gap, longest_gap + 1),
                      fmt::format("({0}*k0 - g)*max < ({0}*k0 - 1)*min", longest_gap),
                      "(k0 - g - t)*max < (k0 - g - 1)*min"});
    INFO(flags);
    CHECK(z3_says(w, fmt::format("(distinct (and {}) (and {}))", join(derived, " "), join(published, " "))) ==
          "unsat");
  }
}

TEST_CASE("constraints: on random networks every point that meets them is safe, and none implies another") {
  constexpr const char* count_points = R"(import csv, json
formulas = [c["formula"] for c in json.load(open("derived.json"))["constraints"]]
meeting = wrong = 0
for row in csv.DictReader(open("grid.csv")):
    if row["verdict"] in ("safe", "unsafe", "unknown"):
        values = {name: int(row[column]) for name, column in zip("k0 g t min max".split(), "k0 guard tail min max".split())}
        if all(eval(f, values) for f in formulas):
            meeting += 1
            wrong += row["verdict"] != "safe"
print(meeting, wrong)
)";
  std::int64_t meeting = 0;
  std::size_t most_constraints = 0;
  for (std::uint64_t seed = 1; seed <= 14; ++seed) {
    const test::workspace w;
    test::random draw(seed);
    const std::string flags = random_network(w, draw);
    INFO(flags, "\n", w.read("links.csv"));
    const test::finished done = w.run("constraints --json " + flags);
    if (done.status == 1) {
      CHECK(w.run("check --k0 500 -g 200 -t 200 --ppm 1 " + flags).status == 1);
      continue;
    }
    w.write("derived.json", done.out);
    w.write("count.py", count_points);
    w.run("sweep --k0 40 -g 2..22 -t 1,8,16 --min 2000 --max 2000,2001,2004 --out grid.csv " + flags);
    const std::vector<std::string> counts = split(w.shell("python3 count.py").out, " \n");
    CHECK(counts.at(1) == "0");
    meeting += std::stoll(counts.at(0));

    const std::vector<std::string> terms = smt_terms(w, formulas_in(json::parse(done.out)));
    most_constraints = std::max(most_constraints, terms.size());
    for (std::size_t k = 0; k < terms.size(); ++k) {
      std::vector<std::string> parts = terms;
      parts[k] = "(not " + parts[k] + ")";
      CHECK(z3_says(w, "(and " + join(parts, " ") + ")") == "sat");
    }
  }
  CHECK(meeting > 200);
  CHECK(most_constraints > 3);
}

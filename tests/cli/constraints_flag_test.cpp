#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <random>
#include <sstream>

using namespace tdmacheck::test;
using nlohmann::json;

namespace {

const std::string small = " $ROOT/models/small-clique.toml";
const std::string grid =
    "sweep --nodes 3 --frame 6 --k0 12 --guard 1..6 --tail 1..4 --min 380..400:4 --max 400";

std::vector<std::map<std::string, std::string>> rows_of(const std::string& csv) {
  const auto cells_of = [](const std::string& line) {
    std::vector<std::string> cells;
    std::istringstream in(line);
    for (std::string cell; std::getline(in, cell, ',');)
      cells.push_back(cell);
    return cells;
  };
  std::istringstream in(csv);
  std::string line;
  std::getline(in, line);
  const std::vector<std::string> names = cells_of(line);
  std::vector<std::map<std::string, std::string>> rows;
  while (std::getline(in, line)) {
    const std::vector<std::string> cells = cells_of(line);
    rows.emplace_back();
    for (std::size_t k = 0; k < cells.size(); ++k)
      rows.back()[names.at(k)] = cells[k];
  }
  return rows;
}

/// The same term in the proof language and in Python.
struct term {
  std::string ours;
  std::string python;
};

term random_term(std::mt19937& random, int depth) {
  const std::vector<std::string> leaves{"N",   "C", "n", "k0", "g", "t",    "min",
                                        "max", "M", "0", "1",  "7", "1120", "tsn[1]"};
  if (depth == 0) {
    const std::string& leaf = leaves[random() % leaves.size()];
    return {leaf, leaf};
  }
  const term a = random_term(random, depth - 1);
  const term b = random_term(random, static_cast<int>(random() % static_cast<unsigned>(depth)));
  const std::vector<term> forms{{"({0} + {1})", "({0} + {1})"},
                                {"({0} - {1})", "({0} - {1})"},
                                {"({0} * {1})", "({0} * {1})"},
                                {"(-{0} * {1})", "(-{0} * {1})"},
                                {"({0} / (2 * {1} + 1))", "div({0}, 2 * {1} + 1)"},
                                {"({0} % (2 * {1} + 1))", "rem({0}, 2 * {1} + 1)"},
                                {"({0} <? {1})", "sorted([{0}, {1}])[0]"},
                                {"(abs({0}) >? {1})", "sorted([abs({0}), {1}])[1]"},
                                {"({0} >= {1} ? 3 : {1})", "(3 if {0} >= {1} else {1})"},
                                {"(({0} >> 2) + {1})", "(({0} >> 2) + {1})"}};
  const term& form = forms[random() % forms.size()];
  return {fmt::format(fmt::runtime(form.ours), a.ours, b.ours),
          fmt::format(fmt::runtime(form.python), a.python, b.python)};
}

} // namespace

TEST_CASE("constraints have the values that Python gives them") {
  const workspace here;
  std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::string proof;
  std::string program = "N, C, n, k0, g, t, M, tsn = 3, 1129, 8, 29, 3, 2, 1122, [0, 7, 2]\n"
                        "min, max = 999999999999998, 999999999999999\n"
                        "def div(a, b): return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)\n"
                        "def rem(a, b): return a - b * div(a, b)\n";
  constexpr int formulas = 500;
  for (int k = 0; k < formulas; ++k) {
    const term left = random_term(random, 3);
    const term right = random_term(random, 2);
    proof += fmt::format("assume a{}: {} <= {};\n", k, left.ours, right.ours);
    program += fmt::format("print({0}, {1}, str({0} <= {1}).lower())\n", left.python, right.python);
  }
  here.write("random.proof", proof);
  here.write("values.py", program);
  const finished ours = here.run("check --nodes 3 --tsn 0,7,2 --frame 1129 --k0 29 --guard 3 --tail 2 --json "
                                 "--min 999999999999998 --max 999999999999999 --constraint random.proof");
  REQUIRE_MESSAGE(ours.status == 0, ours.out);
  const json answer = json::parse(ours.out);
  std::string values;
  for (const json& each : answer["tested_constraints"])
    values += fmt::format("{} {} {}\n", each["left"].dump(), each["right"].dump(), each["holds"].dump());
  std::erase(values, '"');
  CHECK(values == here.shell("python3 values.py").out);
}

TEST_CASE("a sweep counts a user's constraints as plain arithmetic on its rows does") {
  const workspace here;
  const finished swept = here.run(
      grid +
      " --constraint 'wide: guard >= 3' --constraint 'tail + g < 8' --json --out s.csv --report s.html");
  int contradictions = 0;
  int unnecessary = 0;
  int wide_alone = 0;
  for (const auto& row : rows_of(here.read("s.csv"))) {
    const bool wide = std::stoi(row.at("guard")) >= 3;
    const bool room = std::stoi(row.at("guard")) + std::stoi(row.at("tail")) < 8;
    const bool safe = row.at("verdict") == "safe";
    CHECK(row.at("wide") == fmt::format("{}", wide));
    CHECK(row.at("constraint2") == fmt::format("{}", room));
    contradictions += wide && room && !safe;
    unnecessary += !(wide && room) && safe;
    wide_alone += !wide && room && !safe;
  }
  REQUIRE(contradictions * unnecessary * wide_alone > 0);
  const json answer = json::parse(swept.out);
  CHECK(swept.status == 1);
  CHECK(answer["contradictions"] == contradictions);
  CHECK(answer["unnecessary"] == unnecessary);
  CHECK(answer["clique_contradictions"] == 0);
  CHECK(answer["tested_constraints"][0]["unsafe_where_it_alone_fails"] == wide_alone);
  CHECK(here.run("check " + answer["contradiction_witness"].get<std::string>()).status == 1);
  CHECK(here.read("s.html").find("crossed out") != std::string::npos);
}

TEST_CASE("constraints that are only too strong are reported, and their sweep resumes and merges") {
  const workspace here;
  const std::string sweep = grid + " --constraint gmac-clique --constraint 'Even: g % 2 == 0'";
  const finished whole = here.run(sweep + " --out whole.csv");
  CHECK(whole.status == 0);
  CHECK(whole.says("Even not necessary"));
  CHECK(whole.says("C3 necessary"));
  for (const auto& row : rows_of(here.read("whole.csv")))
    CHECK(row.at("constraint_C2") == row.at("c2"));
  here.run(sweep + " --shard 1/2 --out 1.csv");
  here.run(sweep + " --shard 2/2 --out 2.csv");
  CHECK(here.run("merge 1.csv 2.csv --out merged.csv").says("Even not necessary"));
  CHECK(here.read("merged.csv") == here.read("whole.csv"));
  CHECK(here.run(sweep + " --out whole.csv").says("144 results came from"));
  for (const char* other : {"", " --constraint gmac-clique --constraint 'Even: g % 2 == 1'"})
    CHECK(here.run(grid + other + " --out whole.csv").says("other constraints"));
  CHECK(here.read("merged.csv") == here.read("whole.csv"));
}

TEST_CASE("a constraint over all nodes follows the constants from point to point") {
  const workspace here;
  here.run("sweep --topology line --nodes 2..4 --frame 4..9 --k0 24 --guard 5 --tail 2 --ppm 0 --out s.csv "
           "--constraint 'early: forall (i : node) 2 * tsn[i] < C' --constraint 'gap: PREV(0) + M == C' "
           "--constraint 'links: (sum (i : node) sum (j : node) link[i][j]) == 4'");
  const auto rows = rows_of(here.read("s.csv"));
  CHECK(rows.size() == 18);
  for (const auto& row : rows) {
    const int nodes = std::stoi(row.at("nodes"));
    CHECK(row.at("early") == fmt::format("{}", 2 * (nodes - 1) < std::stoi(row.at("frame"))));
    CHECK(row.at("links") == fmt::format("{}", nodes == 3));
    CHECK(row.at("gap") == "true");
  }
}

TEST_CASE("a constraint reads an edited model's own constants and functions") {
  const workspace here;
  here.write("m.xta", edited(shipped("models/gmac.xta"), "typedef int[0, N - 1] node;", R"(
typedef int[0, N - 1] node;
const int air = k0 - g - t;
const struct { int a; int b[2]; } table[2] = {{1, {2, 3}}, {4, {5, air}}};
int triangle(int k) { int all = 0; int i; for (i = 1; i <= k; i++) all += i; while (k > 5) k--; return all + k; }
)"));
  const json answer = json::parse(here.run("check" + small +
                                           " --k0 12 --guard 2 --tail 2 --json --model m.xta --constraint "
                                           "'triangle(air) > table[1].b[1] + M'")
                                      .out);
  CHECK(answer["tested_constraints"][0]["left"] == 36 + 5);
  CHECK(answer["tested_constraints"][0]["right"] == 8 + 4);
  CHECK(!answer.contains("constraints"));
}

TEST_CASE("check and solve say where constraints contradict the verdict") {
  const workspace here;
  const std::string deployment = " $ROOT/models/deployment.toml";
  const finished unsafe = here.run("check" + deployment + " --guard 2 --constraint 'guard: g >= 2'");
  CHECK(unsafe.says("2 >= 2"));
  CHECK(unsafe.says("A contradiction"));
  CHECK(here.run("check" + deployment + " --constraint 'g > 3'").says("not necessary"));
  CHECK(here.run("solve guard" + deployment + " --constraint 'g >= 2 && g <= 25'")
            .says("hold at guard 2, yet"));
  CHECK(here.run("solve guard" + deployment + " --constraint gmac-clique").says("They agree"));
  here.write("c.toml", shipped("models/deployment.toml") + "\nconstraint = ['a: g > 1', 'b: t > 1']\n");
  CHECK(here.run("check c.toml").says("b holds"));
  CHECK(here.run("check --protocol tsch --preset contiki-ng/cc2538 --topology line --nodes 3 --root 0 "
                 "--sync-period 1s --ppm 20 --constraint 'a: drift[1] * period[1] < late'")
            .says("a holds"));
}

TEST_CASE("a constraint that cannot be evaluated is refused") {
  const workspace here;
  for (const auto& [formula, message] : {std::pair{"maxx > 1", "nearest name is 'max'"},
                                         {"csn[0] > 1", "nearest constant is 'tsn'"},
                                         {"Radio(0).SENDING", "only global constants"},
                                         {"g + 1", "is a number"},
                                         {"1 < g < 3", "a < b && b < c"},
                                         {"g > 1; assume b: t > 1", "one formula"},
                                         {"k0 / (g - g) > 0", "division by zero"},
                                         {"tsn[N] > 0", "the index 3"},
                                         {"k0 ** 39 > 0", "overflow"}})
    for (const char* command : {"check", "sweep", "solve guard"}) {
      const finished refused = here.run(fmt::format("{}{} --constraint '{}'", command, small, formula));
      CHECK(refused.status == 2);
      CHECK_MESSAGE(refused.says(message), refused.err);
    }
}

TEST_CASE("constraints on a user's own model come from flags, or from the proof of its lemmas") {
  const workspace here;
  here.write("m.xta", R"(const int N = 1; const int A = 1; const int B = 1;
process P(const int[0, N - 1] i) { clock x; state wait { x <= A }, late; init wait; trans wait -> late { guard x > B; }; }
system P;
)");
  here.write("m.proof", "assume order: A <= B;\ninvariant early(i): !P(i).late;\n");
  const std::string asked = " m.xta --query 'A[] !P(0).late' --json --set A=1..4";
  const finished wrong = here.run("sweep" + asked + " --set B=1..4 --constraint 'A <= 2'");
  CHECK(wrong.status == 1);
  CHECK(json::parse(wrong.out)["contradictions"] == 1);
  CHECK(json::parse(wrong.out)["unnecessary"] == 3);
  const json right =
      json::parse(here.run("sweep" + asked + " --set B=1..4 --set N=1 --lemmas m.proof --out s.csv").out);
  CHECK(right["all_hold"] == 10);
  CHECK(right["tested_constraints"][0]["necessary"] == true);
  CHECK(here.run("merge s.csv").says("order necessary: violated wherever it fails"));
  CHECK(json::parse(here.run("solve A" + asked + " --constraint 'A <= 2'").out)["contradictions"] == 1);
}

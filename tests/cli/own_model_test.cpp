#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck::test;
using nlohmann::json;

namespace {

const std::string fischer = R"(const int N = 3;
const int A = 2;
const int B = 2;
int id = -1;
process P(const int[0, N - 1] i) {
  clock x;
  state idle, req { x <= A }, wait, cs;
  init idle;
  trans idle -> req { guard id == -1; assign x = 0; },
        req -> wait { assign x = 0, id = i; },
        wait -> req { guard id == -1; assign x = 0; },
        wait -> cs { guard x > B && id == i; },
        cs -> idle { assign id = -1; };
}
system P;
)";
const std::string exclusion = " --query 'A[] not (P(0).cs && P(1).cs)'";

/// It reaches `bad` if `condition` holds.
std::string bad_if(const std::string& declarations, const std::string& condition) {
  return declarations + "\nprocess P() { state start, bad; init start; trans start -> bad { guard " +
         condition + "; }; }\nsystem P;\n";
}
const std::string never_bad = " --query 'A[] !P.bad'";

const std::string network = " --nodes 2 --frame 6 --active 4 --k0 10 --tail 2 --min 49 --max 50";

json data_of(const finished& done, int status = 0) {
  CAPTURE(done.out + done.err);
  REQUIRE(done.status == status);
  return json::parse(done.out);
}

void check_refusal(const finished& done, const std::string& cause) {
  CAPTURE(done.out + done.err);
  CHECK(done.status == 2);
  CHECK(done.says(cause));
}

bool has(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

} // namespace

TEST_CASE("own model: Fischer's protocol excludes exactly where A <= B") {
  const workspace here;
  here.write("m.xta", fischer);
  const std::string grid = "sweep m.xta --set A=1..4 --set B=0..4" + exclusion;
  const json found = data_of(here.run(grid + " --out all.csv --report page.html --json"));
  CHECK(found["points"] == 20);
  CHECK(found["satisfied"] == 10);
  CHECK(found["violated"] == 10);
  CHECK(found["unknown"] == 0);
  const std::string rows = here.read("all.csv");
  CHECK(rows.starts_with("A,B,verdict,point,"));
  for (int a = 1; a <= 4; ++a)
    for (int b = 0; b <= 4; ++b)
      CHECK(has(rows, fmt::format("\n{},{},{},", a, b, a <= b ? "satisfied" : "violated")));
  CHECK(has(here.read("page.html"), "the map of verdicts"));
  for (const std::string& text : {rows, found.dump(), here.read("page.html"), here.run(grid).out})
    for (const char* foreign : {"gMAC", "clique", "C1-C3", "Duty"})
      CHECK_FALSE(has(text, foreign));
}

TEST_CASE("own model: shards merge, a file resumes, and another model or query is refused") {
  const workspace here;
  here.write("m.xta", fischer);
  here.write("m.q", "A[] not (P(0).cs && P(1).cs)\nE<> P(0).cs\n");
  const std::string grid = "sweep m.xta --set A=1..3 --set B=-1..3";
  REQUIRE(here.run(grid + " --out all.csv").status == 0);
  CHECK(has(here.read("all.csv"), "\n1,-1,violated,violated,satisfied,0,"));
  REQUIRE(here.run(grid + " --shard 1/2 --out 1.csv").status == 0);
  REQUIRE(here.run(grid + " --shard 2/2 --out 2.csv").status == 0);
  CHECK(data_of(here.run("merge 2.csv 1.csv --out joined.csv --json"))["satisfied"] == 6);
  CHECK(here.read("joined.csv") == here.read("all.csv"));

  here.shell("head -n 5 all.csv > cut.csv");
  CHECK(data_of(here.run(grid + " --out cut.csv --json"))["resumed"] == 4);
  CHECK(here.read("cut.csv") == here.read("all.csv"));

  check_refusal(here.run(grid + exclusion + " --query 'E<> P(1).cs' --out all.csv"), "another grid");
  check_refusal(here.run(grid + " --fair --out all.csv"), "another grid");
  check_refusal(here.run(grid + " --out m.q"), "overwritten");
  here.write("m.xta", edited(fischer, "x > B", "x >= B"));
  check_refusal(here.run(grid + " --out all.csv"), "another grid");
}

TEST_CASE("own model: constants may be negative, boolean, arrays, and called as a column is") {
  const workspace here;
  here.write("m.xta", bad_if("const int nodes = 0, verdict = 0, n = 0, N = 0; const bool point = false;"
                             "const int row[2] = {0, 0};",
                             "point && nodes + verdict + n - N < row[1]"));
  const std::string grid = "sweep m.xta --set nodes=-2..-1 --set verdict=1 --set point=false,true --set n=3 "
                           "--set N=2 --set row=9,1 --out all.csv --json" +
                           never_bad;
  CHECK(data_of(here.run(grid))["violated"] == 1);
  CHECK(here.read("all.csv").starts_with("nodes,verdict_constant,point_constant,n,N,verdict,point,"));
  CHECK(has(here.read("all.csv"), "\n-2,1,1,3,2,violated,1,"));
  CHECK(data_of(here.run(grid))["resumed"] == 4);
  REQUIRE(here.run("merge all.csv --out joined.csv").status == 0);
  CHECK(here.read("joined.csv") == here.read("all.csv"));
}

TEST_CASE("own model: an error at one point is that point's result, and in no range") {
  const workspace here;
  here.write("m.xta", bad_if("const int[0, 7] K = 1; int v = 12;", "v / (K - 2) == 4"));
  const json swept = data_of(here.run("sweep m.xta --set K=0..8 --out all.csv --json" + never_bad), 3);
  CHECK(swept["errors"] == 2);
  CHECK(swept["satisfied"] == 6);
  CHECK(has(here.read("all.csv"), "\n2,error,"));
  CHECK(has(here.read("all.csv"), "\n8,error,"));
  CHECK(data_of(here.run("merge all.csv --json"), 3)["errors"] == 2);

  const json solved = data_of(here.run("solve K m.xta --set K=6..8,0..6 --json" + never_bad));
  CHECK(solved["ranges"] == json::parse("[[0, 1], [3, 4], [6, 7]]"));
  CHECK(solved["errors"] == json::parse("[2, 8]"));
  CHECK(solved["exact"] == false);
  CHECK(data_of(here.run("solve K m.xta --set K=1,3 --json" + never_bad))["ranges"] ==
        json::parse("[[1, 1], [3, 3]]"));
  CHECK(data_of(here.run("solve K m.xta --set K=5 --json" + never_bad), 1)["ranges"].empty());
}

TEST_CASE("own model: lemmas are evaluated at each point") {
  const workspace here;
  here.write("m.xta", fischer);
  here.write("m.proof", "invariant alone: not (P(0).cs && P(1).cs);\n");
  const finished done = here.run("sweep m.xta --set B=1..2 --lemmas m.proof --out all.csv" + exclusion);
  CAPTURE(done.out + done.err);
  REQUIRE(done.status == 0);
  CHECK(has(here.read("all.csv"), "\n1,violated,0,false,"));
  CHECK(has(here.read("all.csv"), "\n2,satisfied,1,true,"));
}

TEST_CASE("own model: mistakes are refused by their cause") {
  const workspace here;
  here.write("m.xta", fischer);
  check_refusal(here.run("sweep m.xta --set BB=1..2" + exclusion), "did you mean 'B'");
  check_refusal(here.run("sweep m.xta --set B=4..2" + exclusion), "must rise");
  check_refusal(here.run("sweep m.xta --set B=" + exclusion), "expected a number");
  check_refusal(here.run("sweep m.xta --set B=1 --set B=2" + exclusion), "twice");
  check_refusal(here.run("sweep m.xta --set B=1..2"), "give --query");
  check_refusal(here.run("sweep m.xta --set B=1..2 --query 'A[] idd < 3'"), "idd");
  check_refusal(here.run("sweep m.xta --set B=1..2 --query 'A[] P(7).cs'"), "no process P(7)");
  check_refusal(here.run("sweep m.xta --set B=1..2 --query 'sup: id'"), "only 'verify'");
  check_refusal(here.run("sweep m.xta --guard 1..2" + exclusion), "for a protocol");
  check_refusal(here.run("solve BB m.xta --set B=1..2" + exclusion), "did you mean 'B'");
  check_refusal(here.run("solve A m.xta --set B=1..2" + exclusion), "--set A=");
  check_refusal(here.run("solve A m.xta --set A=1..2 --set B=1..2" + exclusion), "only A may vary");
  check_refusal(here.run("check --guard 2 --set B=1" + network), "your own model");
}

TEST_CASE("own model: an edited gMAC is solved without assuming monotonicity") {
  const workspace here;
  // Beside gMAC, time stops if the guard is `hole`.
  here.write("m.xta", edited(shipped("models/gmac.xta"), "system Clock, Radio, Synchroniser",
                             "const int hole = 0;\n"
                             "process Extra() { clock y; state A { y <= 1 }, B; init A;"
                             " trans A -> B { guard g != hole; }; }\n"
                             "system Clock, Radio, Synchroniser, Extra"));
  const std::string variant = network + " --model m.xta --json";
  const json shipped_range = data_of(here.run("solve guard --json" + network));
  REQUIRE(shipped_range["smallest"] == 2);
  REQUIRE(shipped_range["largest"] == 6);
  const json guards = data_of(here.run("solve guard --set hole=4 --trace run.json" + variant));
  CHECK(guards["ranges"] == json::parse("[[2, 3], [5, 6]]"));
  CHECK(guards["largest"] == 3);
  CHECK(guards["unsafe_below"] == 1);
  CHECK(here.run("replay run.json").status == 0);
  CHECK(data_of(here.run("solve hole --set hole=1..4 --guard 2" + variant))["ranges"] ==
        json::parse("[[1, 1], [3, 4]]"));
  CHECK(data_of(here.run("check --guard 2 --set hole=2" + variant), 1)["constants"]["hole"] == 2);

  CHECK(data_of(here.run("sweep --guard 2 --set hole=0..1 --out all.csv" + variant))["safe"] == 2);
  CHECK(data_of(here.run("merge all.csv --json"))["safe"] == 2);
  check_refusal(here.run("check --guard 2 --set g=3" + variant), "use --guard");
  check_refusal(here.run("check --guard 2 --set hole=1..3" + variant), "a range is for");
  check_refusal(here.run("solve frame --guard 2" + variant), "give a range");
}

TEST_CASE("own model: an edited TSCH model has constants of its own") {
  const workspace here;
  here.write("m.xta", "const int[0, 1] own = 0;\n" + shipped("models/tsch.xta"));
  const std::string variant = " --protocol tsch --nodes 2 --slot 10ms --early 20us --late 20us --ppm 100 "
                              "--root 0 --model m.xta --json";
  CHECK(data_of(here.run("solve own --set own=0..2 --sync-period 2" + variant))["ranges"] ==
        json::parse("[[0, 1]]"));
  check_refusal(here.run("check --set period=3,3 --sync-period 2" + variant), "use --sync-period");
}

#include "common/workspace.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck::test;

namespace {

std::string repeated(const std::string& part, int times) {
  std::string text;
  for (int k = 0; k < times; ++k)
    text += part;
  return text;
}

} // namespace

TEST_CASE("a dotted key of any length is refused, and dots elsewhere are not") {
  const workspace here;
  for (const std::string& text :
       {repeated("a.", 200'000) + "b = 1", "[" + repeated("\"a,\\\"\".", 200'000) + "b]",
        "x = { y = '''#'''', " + repeated("a.", 200'000) + "b = 1 }"}) {
    here.write("deep.toml", "\n" + text);
    CHECK(here.run("check deep.toml").says("deep.toml:2: this is not a plain key"));
  }
  const std::string dots = repeated("./", 20);
  here.write("links.txt", "0 1\n");
  here.write("dots.toml",
             "# " + dots + "\ntopology = '" + dots + "links.txt'\ntsn = \"\"\"0,1\"\"\" # " + dots);
  CHECK(here.run("check dots.toml --frame 6 --k0 10 --guard 3 --tail 2 --ppm 1").status == 0);
}

TEST_CASE("a process may be defined through any number of others") {
  const workspace here;
  std::string text = "process P0(const int k) { state l; init l; }";
  for (int k = 1; k <= 50'000; ++k)
    text += "P" + std::to_string(k) + "(const int k) = P" + std::to_string(k - 1) + "(k ^ 1);";
  here.write("m.xta", text + "Q = P50000(6); system Q;");
  CHECK(here.run("verify m.xta --query 'A[] Q.k == 6'").status == 0);
}

TEST_CASE("endless prefixes are refused where they pass the limit, and deep ones within it are read") {
  const workspace here;
  const std::string system = "\nprocess P() { state l; init l; } system P;";
  here.write("m.xta", "int v = " + repeated("!\n", 500'000) + "1;" + system);
  CHECK(here.run("verify m.xta").says("m.xta:999"));
  here.write("m.xta", "int v; void f() {" + repeated("for (v = 0; v < 1; v++) ", 990) + "; }" + system);
  CHECK(here.run("verify m.xta").status == 0);
}

TEST_CASE("a name has at most 1,000 letters") {
  const workspace here;
  for (const int letters : {1000, 1001}) {
    here.write("m.xta", "int " + repeated("v", letters) + "; process P() { state l; init l; } system P;");
    CHECK(here.run("verify m.xta").says("limit of 1000 letters") == (letters > 1000));
  }
}

TEST_CASE("no query is begun after the time limit") {
  const workspace here;
  here.write("m.q", "E<> true\nE<> undeclared\n");
  const finished done = here.run("verify $ROOT/models/lock.xta m.q --time-limit 0.000000001");
  CHECK(done.status == 3);
  CHECK_FALSE(done.says("not declared"));
}

#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck;
using nlohmann::json;

TEST_CASE("verify: --shortest and --fastest choose the run, and say where they cannot") {
  const test::workspace w;
  w.write("m.xta", R"(process P() { clock x; state a, b, c, goal; init a;
    trans a -> goal { guard x >= 10; }, a -> b { guard x >= 1; }, b -> c {}, c -> goal { guard x >= 3; }; }
    system P;)");
  const auto steps_with = [&](const std::string& flag) {
    CHECK(w.run("verify m.xta --query 'E<> P.goal' --trace run.json " + flag).status == 0);
    CHECK(w.run("replay run.json").status == 0);
    return json::parse(w.read("run.json")).at("steps");
  };
  CHECK(steps_with("--shortest").size() == 1);
  const json fastest = steps_with("--fastest");
  REQUIRE(fastest.size() == 3);
  CHECK(fastest[0].at("delay").get<int>() + fastest[1].at("delay").get<int>() +
            fastest[2].at("delay").get<int>() ==
        3);
  CHECK(w.run("verify m.xta --query 'E<> P.goal && P.x > 3' --fastest").says("ever closer to the time 3"));
  CHECK(w.run("verify m.xta --query 'A<> P.goal' --shortest").says("need not be the shortest"));
  CHECK(w.run("verify m.xta --query 'E<> P.goal' --shortest --fastest").status == 2);
}

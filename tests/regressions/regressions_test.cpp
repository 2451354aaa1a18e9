#include "common/cases.hpp"
#include "common/workspace.hpp"
#include "support/text.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <algorithm>

using namespace tdmacheck;
using namespace tdmacheck::test;

TEST_CASE("each small input on which a release went wrong gets the right answer") {
  const workspace here;
  const std::vector<record> rows = read_records(shipped("tests/regressions/expected.csv"));
  REQUIRE(!rows.empty());
  for (const record& row : rows) {
    INFO(row.at("arguments"), ": ", row.at("reason"));
    const finished done =
        here.shell("cd $ROOT/tests/regressions && timeout 60 tdmacheck " + row.at("arguments") + " --json");
    CHECK(std::ranges::count(split(row.at("statuses"), " "), std::to_string(done.status)) == 1);
    CHECK_FALSE(done.says("defect"));
    if (const std::vector<std::string> key_and_value = split(row.at("unless_refused"), "=");
        !key_and_value.empty() && done.status != 2)
      CHECK(nlohmann::json::parse(done.out).at(key_and_value[0]).dump() == key_and_value[1]);
  }
}

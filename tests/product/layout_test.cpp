#include "common/workspace.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck;

TEST_CASE("only gMAC's folder names its parameters") {
  const test::workspace w;
  const std::string search = "cd $ROOT/src && grep -rlwE 'k0|tsn' . ";
  CHECK(w.shell(search).says("./protocols/gmac/configuration.hpp"));
  CHECK(w.shell(search + "--exclude-dir=gmac").out.empty());
}

TEST_CASE("the build refuses an include against the arrows") {
  const test::workspace w;
  w.shell("mkdir part");
  w.write("part/file.cpp", "#include \"support/text.hpp\"\n#include \"study/check/check.hpp\"\n");
  const auto check = [&](const std::string& allowed) {
    return w.shell("cmake -Dpart=part '-Dallowed=" + allowed + "' -P $ROOT/src/check_includes.cmake").status;
  };
  CHECK(check("part|support|study") == 0);
  CHECK(check("part|support") != 0);
}

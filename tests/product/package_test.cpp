#include "common/workspace.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck;

TEST_CASE("the Debian package runs by itself, and names the libraries that it needs") {
  const test::workspace w;
  const test::finished packed = w.shell(
      "cpack --config '" TDMACHECK_BUILD
      "/CPackConfig.cmake' -B . && dpkg-deb -x tdmacheck_*.deb root && dpkg-deb -f tdmacheck_*.deb Depends");
  REQUIRE_MESSAGE(packed.status == 0, packed.err);
  for (const char* library : {"libz3-4", "libtbb12", "libpugixml", "libcsv3", "libutf8proc"})
    CHECK(packed.says(library));
  const auto run = [&](const std::string& arguments) {
    return w.shell("cd root/usr/share/tdmacheck/models && ../../../bin/tdmacheck " + arguments).status;
  };
  CHECK(run("check multi-hop.toml") == 0);
  CHECK(run("sweep deployment.toml --guard 1..9") == 0);
  CHECK(run("prove gmac-clique") == 0);

  const test::finished completed = w.shell(
      "source root/usr/share/bash-completion/completions/tdmacheck\n"
      "offer() { COMP_WORDS=(tdmacheck \"$@\"); COMP_CWORD=$#; _tdmacheck; echo \"${COMPREPLY[*]}\"; }\n"
      "offer ver; offer check --gu; offer sweep --engine m; offer solve t");
  CHECK(completed.out == "verify\n--guard\nmessages\ntail timing\n");
}

TEST_CASE("another project finds the installed zone library") {
  const test::workspace w;
  const test::finished done =
      w.shell("cmake --install '" TDMACHECK_BUILD "' --prefix \"$PWD/prefix\" >&2 && "
              "cmake -S $ROOT/tests/consumer -B other -G Ninja -DCMAKE_PREFIX_PATH=\"$PWD/prefix\" "
              "-DCMAKE_CXX_FLAGS='" TDMACHECK_FLAGS "' >&2 && "
              "cmake --build other >&2 && other/zone_example");
  INFO(done.err);
  CHECK(done.out == "x - y <= 5\n");
}

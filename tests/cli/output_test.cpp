#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <vector>

namespace tdmacheck::test {
namespace {

const std::string timing = " --nodes 3 --frame 6 --active 4 --k0 10 -t 2 --min 49 --max 50";
const std::string unsafe = "tdmacheck check" + timing + " -g 1";
const std::string grid = timing + " -g 1..4";
const std::string sweep = "tdmacheck sweep" + grid;

/// Each ends in the flag that takes an output. `merge` needs rows.csv.
const std::vector<std::string> writers{unsafe + " --trace ",
                                       unsafe + " --report ",
                                       "tdmacheck export --to uppaal" + timing + " -g 2 --out ",
                                       "tdmacheck solve guard" + timing + " --trace ",
                                       sweep + " --out ",
                                       "tdmacheck merge rows.csv --out "};

TEST_CASE("every output adds to an open descriptor, and what is printed follows it") {
  const workspace here;
  here.shell(sweep + " --out rows.csv");
  for (const std::string& writer : writers) {
    CAPTURE(writer);
    const finished plain = here.shell("rm -f plain; " + writer + "plain");
    const std::string content = here.read("plain");
    REQUIRE(!content.empty());
    for (const std::string name : {"/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "log"}) {
      CHECK(here.shell(fmt::format("echo old > log; {}{} >> log", writer, name)).status == plain.status);
      CHECK(here.read("log") == "old\n" + content + plain.out);
    }
    CHECK(here.shell(writer + "/dev/stdout").out == content + plain.out);
    CHECK(here.shell(writer + "/dev/stdout | cat").out == content + plain.out);
    for (const std::string redirected : {"/dev/stderr 2>> log", "/dev/fd/7 7>> log"}) {
      CHECK(here.shell(fmt::format("echo old > log; {}{}", writer, redirected)).out == plain.out);
      CHECK(here.read("log") == "old\n" + content);
    }
    CHECK(here.shell(writer + "/dev/fd/7 7< log").says("not open for writing"));
    here.shell("rm -f pipe; mkfifo pipe; timeout 20 cat pipe > piped & " + writer + "pipe; wait");
    CHECK(here.read("piped") == content);
  }
  CHECK(here.shell(unsafe + " --trace /dev/stdout --report /dev/stdout").status == 1);
  CHECK(here.shell("tdmacheck merge rows.csv --out /dev/stdout >> rows.csv").says("also reads"));
}

TEST_CASE("every output follows links, keeps hard links and modes, and spares a read-only file") {
  const workspace here;
  here.shell(sweep + " --out rows.csv");
  for (const std::string& writer : writers) {
    CAPTURE(writer);
    here.shell("rm -rf d; mkdir -p d/e; " + writer + "d/plain");
    const std::string content = here.read("d/plain");
    here.shell("ln -s e/next d/link; ln -s ../new d/e/next; " + writer + "d/link");
    CHECK(here.read("d/new") == content);
    here.shell(fmt::format(
        "touch d/one d/private; ln d/one d/two; chmod 640 d/private; {0}d/one; {0}d/private", writer));
    CHECK(here.read("d/two") == content);
    CHECK(here.shell("stat -c %a d/private; readlink d/link").out == "640\ne/next\n");

    const finished refused = here.shell("echo old > d/kept; chmod 444 d/kept; " + writer + "d/kept");
    CHECK(refused.status == 2);
    CHECK(refused.says("read-only"));
    CHECK(here.read("d/kept") == "old\n");
    CHECK(here.shell("ln -s loop d/loop; " + writer + "d/loop").says("symbolic links"));
    CHECK(here.shell("ls -A d | xargs").out == "e kept link loop new one plain private two\n");
  }
  CHECK(here.shell("ln -s same alias; " + unsafe + " --trace same --report alias").says("overwritten"));
  CHECK(here.shell("ln rows.csv hard.csv; " + sweep + " --out hard.csv").says("4 results came from"));
  CHECK(here.shell("mkdir s; touch s/a.smt2; chmod 444 s/a.smt2; tdmacheck prove gmac-clique --smt2 s")
            .says("read-only"));
  CHECK(here.run("prove gmac-clique --smt2 rows.csv").says("expected a folder"));
}

TEST_CASE("a write that fails is an error, and leaves the old content") {
  const workspace here;
  const std::string large = "tdmacheck export --to tchecker --nodes 60 --frame 60 --k0 10 -g 2 -t 2 --ppm 1";
  for (const std::string prepare : {"echo old > d/f", "ln d/f link"}) {
    const finished full =
        here.shell(fmt::format("mkdir -p d; {}; ulimit -f 1; {} --out d/f", prepare, large));
    CHECK(full.status == 2);
    CHECK(full.says("File too large"));
    CHECK(here.shell("cat d/*").out == "old\n");
  }
  const finished closed = here.shell("set -o pipefail; " + large + " --out /dev/stdout | true");
  CHECK(closed.status == 2);
  CHECK(closed.says("Broken pipe"));
  CHECK(here.run("--help >&-").status == 2);
}

TEST_CASE("a sweep keeps others out of its file, and leaves no draft when it is killed") {
  const workspace here;
  const std::string slow = "tdmacheck sweep --engine zones --nodes 9 --frame 20 --k0 50 -g 5 -t 5 --ppm 1 "
                           "--threads 1 --time-limit 20 --out d/rows.csv";
  const finished second =
      here.shell("mkdir d; " + slow + " & until [ -s d/rows.csv ]; do sleep 0.01; done; " + slow +
                 "; kill -KILL $!; wait; ls -A d");
  CHECK(second.says("another sweep"));
  CHECK(second.out == "rows.csv\n");
}

TEST_CASE("a FIFO without a reader does not hold the program through a signal") {
  const workspace here;
  here.shell("mkfifo pipe");
  for (const std::string& stopped : {"-s TERM 0.5 " + unsafe + " --trace", "-s INT 0.5 " + sweep + " --out"})
    CHECK(here.shell("timeout --preserve-status -k 20 " + stopped + " pipe").status == 3);
}

TEST_CASE("sweep-parallel shows only this run, and reports on the whole grid") {
  const workspace here;
  const std::string script = "$ROOT/scripts/sweep-parallel 2 parts";
  CHECK(here.shell(script + grid + " --report page.html").status == 0);
  here.shell(sweep + " --out parts/all.csv --report whole.html");
  CHECK(here.read("page.html") == here.read("whole.html"));
  CHECK(here.shell(script + grid + " --json").says("\"points\":4"));
  const std::vector<std::string> wrong_commands{script + grid + " --gaurd 2", script + timing + " -g 1..5",
                                                "TDMACHECK=./absent " + script + grid,
                                                script + grid + " --out x"};
  for (const std::string& wrong : wrong_commands) {
    const finished failed = here.shell(wrong);
    CHECK(failed.status == 2);
    CHECK(failed.out.empty());
  }
  const finished stopped =
      here.shell("$ROOT/scripts/sweep-parallel 2 slow --engine zones --nodes 9 --frame 20 "
                 "--k0 50 -g 5..6 -t 5 --ppm 1 --time-limit 0.1");
  CHECK(stopped.status == 3);
  CHECK(stopped.out.empty());
  CHECK(here.shell("SLURM_ARRAY_TASK_ID=1 $ROOT/scripts/sweep-slurm 2 jobs" + grid + " --report r").status ==
        2);
}

TEST_CASE("merge knows the results of an edited model") {
  const workspace here;
  here.shell(sweep + " --model $ROOT/models/gmac.xta --out edited.csv");
  const finished merged = here.run("merge edited.csv");
  CHECK(merged.says("The model is an edited one"));
  CHECK(!merged.says("C1-C3 on cliques"));
}

} // namespace
} // namespace tdmacheck::test

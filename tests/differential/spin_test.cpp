#include "common/workspace.hpp"

#include <doctest/doctest.h>

#include <vector>

using namespace tdmacheck;

namespace {

const char* const semaphore = R"(
#ifndef PLACES
#define PLACES 1
#endif
chan p = [0] of { bit };
chan v = [0] of { bit };
byte free_places = PLACES;
active [2] proctype User() {
end_idle: skip;
waiting:
#ifdef MARK_ACCEPT
accept_waiting:
#endif
  if
#ifdef POLLING
  :: free_places <= PLACES -> goto waiting
#endif
  :: p!1
  fi;
progress_inside:
  if
  :: v!1 -> goto end_idle
#ifdef FORGETFUL
  :: true
#endif
  fi;
end_gone: false
}
active proctype Semaphore() {
end_ready:
  if
  :: atomic { p?eval(free_places > 0) -> free_places-- }
  :: atomic { v?1 -> free_places++ }
  fi;
  goto end_ready
}
#ifdef Alternation
trace { do :: p?1; v?1 od }
#endif
#ifdef Overlap
never { do :: true :: User[0]@progress_inside && User[1]@progress_inside -> break od }
#endif
#ifdef Starvation
never { do :: true :: User[0]@waiting -> break od; accept: do :: User[0]@waiting od }
#endif
)";

const char* const counter = R"(
#ifndef CAREFUL
#define CAREFUL 0
#endif
byte counter, finished;
active [2] proctype Adder() {
  byte seen;
reading: seen = counter;
accept_writing:
  if
  :: CAREFUL && seen != counter -> goto reading
  :: d_step { !CAREFUL || seen == counter -> counter = seen + 1; finished++ }
  fi
}
active proctype Auditor() { finished == 2 -> assert(counter == 2) }
)";

struct comparison {
  std::string model;
  std::string claim;
  std::string setting;
  bool holds;
};

} // namespace

TEST_CASE("each kind of claim holds and fails as in spin") {
  const test::workspace w;
  w.write("semaphore.pml", semaphore);
  w.write("counter.pml", counter);
  for (const comparison& c : std::vector<comparison>{{"semaphore", "end", "", true},
                                                     {"semaphore", "end", "FORGETFUL=1", false},
                                                     {"semaphore", "progress", "", true},
                                                     {"semaphore", "progress", "POLLING=1", false},
                                                     {"semaphore", "trace:Alternation", "", true},
                                                     {"semaphore", "trace:Alternation", "PLACES=2", false},
                                                     {"semaphore", "never:Overlap", "", true},
                                                     {"semaphore", "never:Overlap", "PLACES=2", false},
                                                     {"semaphore", "never:Starvation", "", false},
                                                     {"semaphore", "accept", "", false},
                                                     {"counter", "assert", "", false},
                                                     {"counter", "assert", "CAREFUL=1", true},
                                                     {"counter", "accept", "CAREFUL=1", true},
                                                     {"counter", "end", "CAREFUL=1", true}}) {
    INFO(c.model, " ", c.claim, " ", c.setting);
    const test::finished ours = w.run("verify $ROOT/models/" + c.model + ".xta --trace run.json --claim " +
                                      c.claim + (c.setting.empty() ? "" : " --set " + c.setting));
    CHECK(ours.status == (c.holds ? 0 : 1));
    if (!c.holds)
      CHECK(w.run("replay run.json").status == 0);

    const bool cycles = c.claim == "accept" || c.claim.starts_with("never");
    const std::string selected = c.claim == "accept"                      ? "MARK_ACCEPT"
                                 : c.claim.find(':') != std::string::npos ? c.claim.substr(6)
                                                                          : "PLAIN";
    const test::finished theirs = w.shell(
        "spin -D" + selected + (c.setting.empty() ? "" : " -D" + c.setting) + " -a " + c.model +
        ".pml && cc -w -DNOREDUCE " + (c.claim == "progress" ? "-DNP" : "") + " -o pan pan.c && ./pan -w12 " +
        (c.claim == "progress" ? "-l"
         : cycles              ? "-a"
                               : "") +
        (c.claim == "end" ? "" : " -E"));
    INFO(theirs.out, theirs.err);
    CHECK(theirs.says(c.holds ? "errors: 0" : "errors: 1"));
  }
}

#include "common/workspace.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

using namespace tdmacheck;
using nlohmann::json;

namespace {

/// Replays a trace that release 0.1.0 wrote, far from the files that it was made of.
json replayed(const std::string& name) {
  CAPTURE(name);
  const test::workspace w;
  w.write(name, test::shipped("tests/stored/0.1.0/" + name));
  const test::finished done = w.run("replay --json " + name);
  CHECK(done.err == "");
  json result = json::parse(done.out);
  CHECK(result.at("valid") == true);
  return result;
}

} // namespace

// The expected values are those that release 0.1.0 prints for the same files.

TEST_CASE("a stored gMAC trace on a built-in topology replays") {
  const json result = replayed("trace-clique.json");
  CHECK(result.at("steps") == 13);
  const std::string first = result.at("explanation").at(0);
  CHECK(first.starts_with("Node 0 began to send at time 2951"));
  CHECK(first.ends_with(", in slot 0 of frame 1."));
}

TEST_CASE("a stored gMAC trace on a topology file replays, with its nodes' names") {
  const json result = replayed("trace-topology-file.json");
  CHECK(result.at("steps") == 21);
  CHECK(result.at("sender") == "gate");
  CHECK(result.at("neighbour") == "relay");
}

TEST_CASE("a stored trace of an edited model replays") {
  const json result = replayed("trace-edited-model.json");
  CHECK(result.at("steps") == 21);
  CHECK(result.at("last_state")
            .get<std::string>()
            .ends_with("csn[0]=0, csn[1]=1, Clock(0).x=49, Clock(1).x=0"));
}

TEST_CASE("a stored trace against a safety query replays") {
  const json result = replayed("trace-safety.json");
  CHECK(result.at("conclusion") == "the last state violates A[] !Lamp.Broken");
  CHECK(result.at("last_state") == "Lamp.Broken, presses=3, Lamp.x=5");
}

TEST_CASE("a stored trace with a loop replays") {
  CHECK(replayed("trace-loop.json").at("conclusion") ==
        "steps 6 to 7 can repeat for ever, and so it, from the end of step 1 on, violates "
        "Lamp.On --> Lamp.Broken");
}

#include "common/cases.hpp"
#include "common/random.hpp"
#include "common/workspace.hpp"
#include "protocols/gmac/gmac.hpp"
#include "study/sweep/merge.hpp"
#include "study/sweep/sweep.hpp"

#include <doctest/doctest.h>

using namespace tdmacheck;

namespace {

/// gMAC as it would be with one more optional parameter, which changes no verdict.
class with_retries final : public protocol::definition {
public:
  with_retries() : parameters_(original_.parameters().begin(), original_.parameters().end()) {
    const option flag{.name = "retries"};
    parameters_.push_back(
        {.flag = flag, .swept_as = protocol::parameter::quantity::count, .default_value = "0"});
  }

  std::string name() const override { return "retrying"; }
  protocol::introduction introduced() const override { return {.title = "gMAC with retries"}; }
  std::span<const protocol::parameter> parameters() const override { return parameters_; }
  const protocol::sweep_scheme& sweeps() const override { return original_.sweeps(); }
  protocol::configuration_ref resolve(const settings& given, notes& remarks) const override {
    return original_.resolve(given, remarks);
  }
  const protocol::model_file& model() const override { return original_.model(); }
  protocol::answer replay(const nlohmann::json& trace, const std::filesystem::path& file,
                          const protocol::request& asked) const override {
    return original_.replay(trace, file, asked);
  }

private:
  const protocol::definition& original_ = gmac::definition();
  std::vector<protocol::parameter> parameters_;
};

sweep::summary swept(const protocol::definition& protocol, const std::string& flags,
                     const sweep::options& chosen) {
  notes remarks;
  return sweep::run(sweep::grid(protocol, test::settings_of(flags), remarks), chosen, {});
}

const std::string six_guards = "--nodes 3 --frame 6 --k0 10 --guard 1..6 --tail 2 --min 99 --max 100";

} // namespace

TEST_CASE("a wrong constraint is caught, whether it is too weak or too strong") {
  std::vector<sweep::row> rows;
  const sweep::summary right =
      swept(gmac::definition(), "--nodes 3 --frame 6 --k0 10 --guard 2 --tail 2 --min 380..400:5 --max 400",
            {.check = {.chosen = protocol::engine::zones},
             .observe = [&](const sweep::row& result) { rows.push_back(result); }});
  CHECK(right.contradictions.count == 0);
  constexpr std::size_t min_column = 6;
  for (const int ticks : {1, -1}) {
    sweep::summary wrong{.format = right.format};
    for (sweep::row result : rows) {
      result.config.slack.at(1) += wide{ticks} * result.config.values.at(min_column);
      wrong.add(result);
    }
    const sweep::constraint_evidence& evidence = wrong.evidence_by_nodes.at(3);
    CHECK(wrong.contradictions.count > 0);
    CHECK(evidence.by_constraint.at(0).necessary() == std::nullopt);
    CHECK((ticks == 1 ? evidence.sufficient() : evidence.by_constraint.at(1).necessary()) == false);
  }
}

TEST_CASE("an optional parameter that is not given changes no byte of the results") {
  const test::workspace here;
  swept(gmac::definition(), six_guards, {.out = here.path("before.csv")});
  CHECK(swept(with_retries(), six_guards, {.out = here.path("after.csv")}).rows() == 6);
  CHECK(here.read("before.csv") == here.read("after.csv"));
}

TEST_CASE("an optional parameter that is given is an axis with a column, which resumes and merges") {
  const test::workspace here;
  const with_retries protocol;
  const std::string flags = six_guards + " --retries 0..2";
  const sweep::summary whole = swept(protocol, flags, {.out = here.path("whole.csv")});
  CHECK(whole.without_evidence == 6); // The constraints speak only of the points with no retries.
  const std::vector<test::record> rows = test::read_records(here.read("whole.csv"));
  REQUIRE(rows.size() == 18);
  for (std::size_t k = 0; k < rows.size(); ++k)
    CHECK(rows[k].at("retries") == std::to_string(k % 3));
  CHECK(swept(protocol, flags, {.out = here.path("whole.csv")}).resumed == 18);
  CHECK_THROWS_AS(swept(protocol, six_guards + " --retries 1..3", {.out = here.path("whole.csv")}),
                  input_error);

  const std::vector<std::string> shards{here.path("1.csv"), here.path("2.csv")};
  swept(protocol, flags, {.part = {.index = 1, .count = 2}, .out = shards[0]});
  swept(protocol, flags, {.part = {.index = 2, .count = 2}, .out = shards[1]});
  sweep::merge(std::array<const protocol::definition*, 1>{&protocol}, shards, here.path("joined.csv"), {});
  CHECK(here.read("joined.csv") == here.read("whole.csv"));
  CHECK_THROWS_WITH(sweep::merge(std::array{&gmac::definition()}, shards, std::nullopt, {}),
                    doctest::Contains("'retries'"));
}

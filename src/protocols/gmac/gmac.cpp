#include "protocols/gmac/gmac.hpp"

#include "protocols/gmac/automata/automata.hpp"
#include "protocols/gmac/automata/link_lists.hpp"
#include "protocols/gmac/configured.hpp"
#include "protocols/gmac/derived/task.hpp"
#include "protocols/gmac/parameters.hpp"
#include "protocols/gmac/proofs/extension.hpp"
#include "protocols/gmac/risk/task.hpp"
#include "protocols/gmac/slots/task.hpp"
#include "protocols/gmac/story/replay_result.hpp"
#include "protocols/gmac/sweeping.hpp"
#include "protocols/gmac/timing/task.hpp"

namespace tdmacheck::gmac {
namespace {

protocol::introduction introduction() {
  protocol::introduction said{.title = "gMAC", .proofs = {"gmac-clique"}};
  said.examples["check"] = {"deployment.toml --nodes 5 --losses 1 --failures 1",
                            "deployment.toml --guard 2 --trace run.json"};
  said.examples["sweep"] = {"deployment.toml --guard 1..26 --ppm 10..100:5 --out grid.csv",
                            "deployment.toml --nodes 2,4,8 --frame 100..2000 --shard 1/4 --out part-1.csv"};
  said.examples["solve"] = {"guard deployment.toml",
                            "slots deployment.toml --topology grid:5x5 --out slots.csv"};
  said.examples["risk"] = {"multi-hop.toml --loss 1% --guard 30 --tail 30 --mission 5y",
                           "multi-hop.toml --loss 1% --guard 30 --tail 30 --risk 1e-9 --report risk.html"};
  said.examples["constraints"] = {"multi-hop.toml --losses 1 --out mine.proof"};
  said.examples["prove"] = {"gmac-clique --without C2", "mine.proof small-clique.toml --reachable"};
  said.examples["export"] = {"small-clique.toml --to uppaal --out gmac.xml",
                             "small-clique.toml --to tchecker --out gmac.tck"};
  return said;
}

class gmac_definition final : public protocol::definition {
public:
  std::string name() const override { return "gmac"; }
  protocol::introduction introduced() const override { return introduction(); }
  std::span<const protocol::parameter> parameters() const override { return all_parameters(); }
  std::span<const protocol::monotone_parameter> monotone_parameters() const override {
    return all_monotone();
  }
  std::span<const protocol::design_task> design_tasks() const override { return tasks_; }
  const protocol::design_task* risk_task() const override { return &risk_; }
  const protocol::design_task* constraints_task() const override { return &constraints_; }
  const protocol::sweep_scheme& sweeps() const override { return sweeps_; }

  protocol::configuration_ref resolve(const settings& given, notes& remarks) const override {
    std::shared_ptr<const layout> net;
    try {
      net = resolve_layout(given, remarks);
    } catch (const input_error& cause) {
      throw protocol::network_error(cause);
    }
    return std::make_shared<configured>(resolve_timing(given, std::move(net), remarks));
  }

  std::map<std::string, std::string> flags_by_constant() const override {
    return {{"N", "nodes"},          {"C", "frame"},       {"n", "active"},      {"k0", "k0"},
            {"g", "guard"},          {"t", "tail"},        {"min", "min"},       {"max", "max"},
            {"tsn", "tsn"},          {"link", "topology"}, {"losses", "losses"}, {"weak", "weak-range"},
            {"may_fail", "failures"}};
  }
  const protocol::model_file& model() const override { return shipped_model(); }
  language::source adopt(language::source copy) const override { return without_lists(std::move(copy)); }
  const proof::extension& proof_extension() const override { return gmac::proof_extension(); }

  protocol::answer replay(const nlohmann::json& trace, const std::filesystem::path& file,
                          const protocol::request& asked) const override {
    return replay_trace(trace, file, asked);
  }

private:
  std::vector<protocol::design_task> tasks_{slots_task(), timing_task()};
  protocol::design_task risk_ = risk::task();
  protocol::design_task constraints_ = derived::task();
  protocol::sweep_scheme sweeps_ = sweep_scheme();
};

} // namespace

const protocol::definition& definition() {
  static const gmac_definition only;
  return only;
}

} // namespace tdmacheck::gmac

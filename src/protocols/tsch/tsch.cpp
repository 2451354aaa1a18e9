#include "protocols/tsch/tsch.hpp"

#include "protocols/tsch/automata/automata.hpp"
#include "protocols/tsch/configured.hpp"
#include "protocols/tsch/design/tasks.hpp"
#include "protocols/tsch/runs/violation.hpp"
#include "protocols/tsch/sampling/summary.hpp"

namespace tdmacheck::tsch {
namespace {

protocol::introduction introduction() {
  const std::string floor = "--protocol tsch --preset contiki-ng/cc2538 --topology grid:4x4 --root 0";
  protocol::introduction said{.title = "TSCH"};
  said.examples["check"] = {floor + " --ppm 20 --keepalive 12s"};
  said.examples["sweep"] = {floor + " --ppm 5,10,20 --keepalive 1s..12s:1s --out grid.csv"};
  said.examples["solve"] = {"keepalive " + floor + " --ppm 20"};
  return said;
}

class tsch_definition final : public protocol::definition {
public:
  std::string name() const override { return "tsch"; }
  protocol::introduction introduced() const override { return introduction(); }
  std::span<const protocol::parameter> parameters() const override { return all_parameters(); }
  std::span<const protocol::design_task> design_tasks() const override { return tasks_; }
  std::vector<option> simulation_flags() const override { return tsch::simulation_flags(); }
  const protocol::sweep_scheme& sweeps() const override { return sweeps_; }

  protocol::configuration_ref resolve(const settings& given, notes& remarks) const override {
    std::shared_ptr<const layout> net;
    try {
      net = resolve_layout(given, remarks);
    } catch (const input_error& cause) {
      throw protocol::network_error(cause);
    }
    return std::make_shared<configured>(resolve_deployment(given, std::move(net), remarks));
  }

  std::map<std::string, std::string> flags_by_constant() const override {
    return {{"N", "nodes"},
            {"root", "root"},
            {"early", "early"},
            {"late", "late"},
            {"sync_error", "sync-error"},
            {"has_clamp", "clamp"},
            {"clamp", "clamp"},
            {"most_drift", "ppm"},
            {"drift", "ppm"},
            {"period", "sync-period"},
            {"place", "sources"},
            {"source", "sources"},
            {"link", "topology"}};
  }
  const protocol::model_file& model() const override { return shipped_model(); }

  protocol::answer replay(const nlohmann::json& trace, const std::filesystem::path& file,
                          const protocol::request& asked) const override {
    return replay_trace(trace, file, asked);
  }

private:
  std::vector<protocol::design_task> tasks_ = tsch::design_tasks();
  protocol::sweep_scheme sweeps_{.mark = "tsch",
                                 .resolved_columns = {"nodes"},
                                 .measured_columns = {"widest_offset_us"},
                                 .model_title = "TSCH, as shipped"};
};

} // namespace

const protocol::definition& definition() {
  static const tsch_definition only;
  return only;
}

} // namespace tdmacheck::tsch

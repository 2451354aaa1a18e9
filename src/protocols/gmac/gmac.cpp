#include "protocols/gmac/gmac.hpp"

#include "protocols/gmac/automata/automata.hpp"
#include "protocols/gmac/automata/link_lists.hpp"
#include "protocols/gmac/configured.hpp"
#include "protocols/gmac/parameters.hpp"
#include "protocols/gmac/proofs/extension.hpp"
#include "protocols/gmac/risk/task.hpp"
#include "protocols/gmac/slots/task.hpp"
#include "protocols/gmac/story/replay_result.hpp"
#include "protocols/gmac/sweeping.hpp"
#include "protocols/gmac/timing/task.hpp"

namespace tdmacheck::gmac {
namespace {

class gmac_definition final : public protocol::definition {
public:
  std::string name() const override { return "gmac"; }
  std::span<const protocol::parameter> parameters() const override { return all_parameters(); }
  std::span<const protocol::monotone_parameter> monotone_parameters() const override {
    return all_monotone();
  }
  std::span<const protocol::design_task> design_tasks() const override { return tasks_; }
  const protocol::design_task* risk_task() const override { return &risk_; }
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
  protocol::sweep_scheme sweeps_ = sweep_scheme();
};

} // namespace

const protocol::definition& definition() {
  static const gmac_definition only;
  return only;
}

} // namespace tdmacheck::gmac

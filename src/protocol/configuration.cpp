#include "protocol/configuration.hpp"

#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::protocol {

void add_assumptions(document::result& out, const configuration& config, const notes& remarks) {
  const std::vector<std::string> assumed = config.assumptions();
  out.add_fact("Assumes", join(assumed, "; "));
  for (const std::string& remark : remarks)
    out.add_fact("Note", remark);
  out.data()["assumptions"] = assumed;
  out.data()["notes"] = remarks;
}

} // namespace tdmacheck::protocol

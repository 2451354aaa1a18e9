#include "protocol/configuration.hpp"

#include "support/text.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::protocol {

void add_assumptions(document::result& out, const std::vector<std::string>& assumed, const notes& remarks) {
  out.add_fact("Assumes", join(assumed, "; "));
  for (const std::string& remark : remarks)
    out.add_fact("Note", remark);
  out.data()["assumptions"] = assumed;
  out.data()["notes"] = remarks;
}

} // namespace tdmacheck::protocol

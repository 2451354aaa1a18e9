#include "report/check_report.hpp"

#include "support/text.hpp"

#include <fmt/core.h>

namespace tdmacheck::report {

std::vector<std::string> assumptions_for(const std::optional<std::string>& edited_model) {
  if (edited_model)
    return {"the model as written"};
  return {assumptions.begin(), assumptions.end()};
}

std::string assumptions_text(const notes& remarks, const std::optional<std::string>& edited_model) {
  std::string text = fmt::format("Assumes  {}\n", join(assumptions_for(edited_model), "; "));
  for (const std::string& remark : remarks)
    text += fmt::format("Note     {}\n", remark);
  return text;
}

} // namespace tdmacheck::report

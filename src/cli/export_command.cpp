#include "analysis/export.hpp"
#include "cli/options.hpp"
#include "cli/terminal.hpp"
#include "support/files.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::cli {

status run_export(const invocation& call) {
  const auto out = output_file(call, "out");
  const auto to = static_cast<analysis::checker>(call.given.required("to").choice({"uppaal", "tchecker"}));
  tdma::notes remarks;
  const std::string text =
      analysis::exported(tdma::resolve(call.given, remarks), protocol_of(call.given), to, call.limits);
  std::ranges::for_each(remarks, complain);
  if (out)
    write_text(*out, text);
  if (call.style == report::style::data)
    print(report::dumped(out ? report::json{{"file", out->string()}} : report::json{{"model", text}}));
  else if (!out)
    print(text);
  return conclude(status::yes);
}

} // namespace tdmacheck::cli

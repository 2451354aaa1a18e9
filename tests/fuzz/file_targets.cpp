#include "analysis/sweep.hpp"
#include "fuzz/targets.hpp"
#include "report/html/pages.hpp"
#include "report/solve_report.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tdma/replay.hpp"
#include "tdma/slots.hpp"
#include "tdma/trace_file.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::fuzz {
namespace {

/// A built-in topology of a million nodes is valid, and only slows the fuzzer down. A path may lead anywhere.
bool is_modest(const std::string& topology, const std::string& nodes, const std::string& tsn) {
  const auto digits = [](const std::string& text) {
    return std::ranges::count_if(text, [](char letter) { return letter >= '0' && letter <= '9'; });
  };
  return (topology + tsn).find('/') == std::string::npos && digits(topology) <= 3 && digits(nodes) <= 2 &&
         nodes.find_first_of("eE") == std::string::npos;
}

void check_markup(const std::string& page) {
  if (page.find("<script") != std::string::npos)
    throw std::logic_error("the input's text became markup");
}

void check_slots_read_back(const tdma::layout& net) {
  const tdma::setting file{"tsn", saved(report::slots_csv(net), "slots")};
  insist([&] {
    if (tdma::resolve_slots(&file, net.graph) != net.tsn)
      throw std::logic_error("the slots that were written read back as others");
  });
}

} // namespace

void read_topology(const std::string& input) {
  const std::string file = saved(input);
  for (const std::vector<tdma::setting>& flags : std::vector<std::vector<tdma::setting>>{
           {{"topology", file}},
           {{"topology", file}, {"range", "6"}},
           {{"topology", file}, {"threshold", "0.5"}, {"one-way", "mirror"}},
           {{"topology", file}, {"column", "source=1"}, {"ignore", "3"}},
           {{"topology", file}, {"range", "6"}, {"column", "x=1"}},
           {{"nodes", "3"}, {"tsn", file}}})
    attempt([&] {
      tdma::settings given;
      given.set({"allow-disconnected", "true"});
      for (const tdma::setting& flag : flags)
        given.set(flag);
      tdma::notes remarks;
      check_slots_read_back(*tdma::resolve_layout(given, remarks));
    });
}

void read_settings(const std::string& input) {
  const tdma::settings given = tdma::settings::from_file(
      saved(input), split("topology nodes tsn frame active k0 guard tail min max ppm clock", " "));
  const auto text_of = [&](const char* key) {
    return given.find(key) != nullptr ? given.find(key)->text : "";
  };
  if (!is_modest(text_of("topology"), text_of("nodes"), text_of("tsn")))
    return;
  tdma::notes remarks;
  attempt([&] { tdma::resolve(given, remarks); });
  const analysis::grid points(given, remarks);
  analysis::grid::cursor(points).at(points.size() - 1);
}

void read_trace(const std::string& input) {
  const std::string file = saved(input);
  const nlohmann::json document = tdma::read_trace_document(file);
  if (document.contains("model")) {
    const analysis::model_trace trace = analysis::model_trace_from(document, file);
    return check_markup(report::html::page_of(trace, analysis::replay(trace, brief())));
  }
  const auto text_of = [&](const char* key) {
    return document.contains("config") && document["config"].contains(key) ? document["config"][key].dump()
                                                                           : "";
  };
  if (is_modest(text_of("topology"), text_of("nodes"), text_of("tsn")))
    check_markup(report::html::page_of(tdma::trace_from(document, file)));
}

void read_sweep(const std::string& input) {
  const std::string file = saved(input);
  analysis::merge({&file, 1}, std::nullopt, {});
  insist([&] {
    const std::string once = saved("", "once");
    const std::string twice = saved("", "twice");
    analysis::merge({&file, 1}, once, {});
    analysis::merge({&once, 1}, twice, {});
    if (read_text(once) != read_text(twice))
      throw std::logic_error("merged results change when they are merged again");
  });
}

} // namespace tdmacheck::fuzz

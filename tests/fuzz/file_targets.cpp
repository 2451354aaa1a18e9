#include "fuzz/targets.hpp"
#include "protocols/custom/replay.hpp"
#include "protocols/gmac/gmac.hpp"
#include "protocols/gmac/runs/replay.hpp"
#include "protocols/gmac/runs/trace_file.hpp"
#include "protocols/gmac/slots/table.hpp"
#include "protocols/tsch/runs/violation.hpp"
#include "render/html/page.hpp"
#include "replay/trace_document.hpp"
#include "study/sweep/grid.hpp"
#include "study/sweep/merge.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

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

void check_slots_read_back(const gmac::layout& net) {
  const setting file{"tsn", saved(gmac::slot_table(net.graph, net.tsn), "slots")};
  insist([&] {
    if (gmac::resolve_slots(&file, net.graph) != net.tsn)
      throw std::logic_error("the slots that were written read back as others");
  });
}

} // namespace

void read_topology(const std::string& input) {
  const std::string file = saved(input);
  for (const std::vector<setting>& flags :
       std::vector<std::vector<setting>>{{{"topology", file}},
                                         {{"topology", file}, {"range", "6"}},
                                         {{"topology", file}, {"threshold", "0.5"}, {"one-way", "mirror"}},
                                         {{"topology", file}, {"column", "source=1"}, {"ignore", "3"}},
                                         {{"topology", file}, {"range", "6"}, {"column", "x=1"}},
                                         {{"nodes", "3"}, {"tsn", file}}})
    attempt([&] {
      settings given;
      given.set({"allow-disconnected", "true"});
      for (const setting& flag : flags)
        given.set(flag);
      notes remarks;
      check_slots_read_back(*gmac::resolve_layout(given, remarks));
    });
}

void read_settings(const std::string& input) {
  const settings given = settings::from_file(saved(input), flags_of(gmac::definition()));
  const auto text_of = [&](const char* key) {
    return given.find(key) != nullptr ? given.find(key)->text : "";
  };
  if (!is_modest(text_of("topology"), text_of("nodes"), text_of("tsn")))
    return;
  notes remarks;
  attempt([&] { gmac::resolve(given, remarks); });
  const sweep::grid points(gmac::definition(), given, remarks);
  sweep::grid::cursor(points).move_to(points.size() - 1);
}

void read_trace(const std::string& input) {
  const std::string file = saved(input);
  const nlohmann::json document = replay::read_trace_document(file);
  const protocol::request asked{.limits = brief()};
  if (custom::is_model_trace(document))
    return check_markup(render::as_html(custom::replay_model_trace(document, file, asked).shown));
  const auto text_of = [&](const char* key) {
    return document.contains("config") && document["config"].contains(key) ? document["config"][key].dump()
                                                                           : "";
  };
  if (text_of("protocol") == R"("tsch")")
    return check_markup(render::as_html(tsch::replay_trace(document, file, asked).shown));
  if (is_modest(text_of("topology"), text_of("nodes"), text_of("tsn")))
    check_markup(render::as_html(gmac::definition().replay(document, file, asked).shown));
}

void read_sweep(const std::string& input) {
  const std::string file = saved(input);
  sweep::merge(std::array{&gmac::definition()}, {&file, 1}, std::nullopt, {});
  insist([&] {
    const std::string once = saved("", "once");
    const std::string twice = saved("", "twice");
    sweep::merge(std::array{&gmac::definition()}, {&file, 1}, once, {});
    sweep::merge(std::array{&gmac::definition()}, {&once, 1}, twice, {});
    if (read_text(once) != read_text(twice))
      throw std::logic_error("merged results change when they are merged again");
  });
}

} // namespace tdmacheck::fuzz

// A libFuzzer target for each reader; TDMACHECK_FUZZ chooses one. Any input may be refused, and none may do
// anything else: crash, hang, throw another exception, or give a trace that does not replay.
#include "analysis/check.hpp"
#include "analysis/grid.hpp"
#include "analysis/verify.hpp"
#include "formats/any_model.hpp"
#include "formats/uppaal.hpp"
#include "proof/script.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tdma/replay.hpp"
#include "tdma/trace_file.hpp"

#include <nlohmann/json.hpp>

#include <fstream>
#include <unistd.h>

using namespace tdmacheck;

namespace {

using analysis::property;

budget brief() { return {.deadline = budget::clock::now() + std::chrono::milliseconds(100)}; }

std::string saved(const std::string& text) {
  std::string file = std::filesystem::temp_directory_path() / fmt::format("tdmacheck-fuzz-{}", getpid());
  std::ofstream(file, std::ios::binary) << text;
  return file;
}

template <class Work>
void attempt(const Work& work) try {
  work();
} catch (const input_error&) {
} catch (const limit_reached&) {
}

void explore_briefly(const model::source& text, formats::model_file file) {
  std::vector<property> asked{{property::form::none}};
  for (const model::source& query : file.queries)
    asked.push_back({property::form::query, query});
  analysis::verify({text, std::move(file.written)}, asked, {.max_visited = 30}, brief());
}

/// Queries follow the model after a line "%%".
void fuzz_model(const std::string& input) {
  const std::size_t mark = std::min(input.find("\n%%\n"), input.size());
  const model::source text{"m", input.substr(0, mark)};
  formats::model_file file = formats::read_model(text);
  if (mark < input.size())
    file.queries = formats::split_queries({"q", input.substr(mark + 4)});
  explore_briefly(text, std::move(file));
}

void fuzz_proof(const std::string& input) {
  static const analysis::protocol_model protocol;
  const proof::script parsed({"p", input}, protocol.written);
}

void fuzz_topology(const std::string& input) {
  const std::string file = saved(input);
  for (const std::vector<tdma::setting>& flags : std::vector<std::vector<tdma::setting>>{
           {{"topology", file}},
           {{"topology", file}, {"range", "6"}},
           {{"topology", file}, {"threshold", "0.5"}, {"one-way", "mirror"}},
           {{"nodes", "3"}, {"tsn", file}}})
    attempt([&] {
      tdma::settings given;
      for (const tdma::setting& flag : flags)
        given.set(flag);
      tdma::notes remarks;
      tdma::resolve_layout(given, remarks);
    });
}

/// A built-in topology of a million nodes is valid, and only slows the fuzzer down.
bool is_small(const std::string& topology, const std::string& nodes) {
  return topology.size() < 9 && topology.find('/') == std::string::npos && nodes.size() < 5 &&
         split(nodes, ".,").size() >= nodes.size() / 2;
}

void fuzz_settings(const std::string& input) {
  const tdma::settings given = tdma::settings::from_file(
      saved(input), split("topology nodes frame active k0 guard tail min max ppm clock", " "));
  const auto text_of = [&](const char* key) {
    return given.find(key) != nullptr ? given.find(key)->text : "";
  };
  if (!is_small(text_of("topology"), text_of("nodes")))
    return;
  tdma::notes remarks;
  attempt([&] { tdma::resolve(given, remarks); });
  const analysis::grid points(given, remarks);
  analysis::grid::cursor(points).at(points.size() - 1);
}

void fuzz_trace(const std::string& input) {
  const std::string file = saved(input);
  const nlohmann::ordered_json document = tdma::read_trace_document(file);
  if (document.contains("model")) {
    analysis::replay(analysis::model_trace_from(document, file), brief());
    return;
  }
  const auto text_of = [&](const char* key) {
    return document.contains("config") && document["config"].contains(key) ? document["config"][key].dump()
                                                                           : "";
  };
  if (is_small(text_of("topology"), text_of("nodes")))
    tdma::replay(tdma::trace_from(document, file));
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto chosen =
      std::map<std::string, void (*)(const std::string&)>{
          {"xta", fuzz_model},         {"xml", fuzz_model},       {"tck", fuzz_model},
          {"proof", fuzz_proof},       {"tables", fuzz_topology}, {"graphs", fuzz_topology},
          {"settings", fuzz_settings}, {"trace", fuzz_trace}}
          .at(std::getenv("TDMACHECK_FUZZ"));
  attempt([&] { chosen(std::string(data, data + size)); });
  return 0;
}

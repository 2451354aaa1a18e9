#include "fuzz/targets.hpp"

#include <map>

using namespace tdmacheck;

/// TDMACHECK_FUZZ chooses the target. Formats that share one differ in their seeds.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto chosen =
      std::map<std::string, void (*)(const std::string&)>{
          {"xta", fuzz::read_model},       {"xml", fuzz::read_model},
          {"tck", fuzz::read_model},       {"protocol", fuzz::read_protocol},
          {"proof", fuzz::read_proof},     {"tables", fuzz::read_topology},
          {"graphs", fuzz::read_topology}, {"settings", fuzz::read_settings},
          {"trace", fuzz::read_trace},     {"sweep", fuzz::read_sweep}}
          .at(std::getenv("TDMACHECK_FUZZ"));
  fuzz::attempt([&] { chosen(std::string(data, data + size)); });
  return 0;
}

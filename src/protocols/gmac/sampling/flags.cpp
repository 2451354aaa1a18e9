#include "protocols/gmac/sampling/flags.hpp"

#include "support/seeds.hpp"
#include "support/text.hpp"

namespace tdmacheck::gmac::sampling {
namespace {

/// Messages sent and heard. So many take one core hours.
constexpr std::int64_t max_simulated_messages = 1'000'000'000'000;

std::int64_t frames_of(const setting& frames, const topology& graph) {
  std::int64_t messages_a_frame = graph.size();
  for (node_id sender = 0; sender < graph.size(); ++sender)
    messages_a_frame += std::ssize(graph.listeners_of(sender));
  const std::int64_t most = max_simulated_messages / messages_a_frame;
  const std::optional<decimal> number = parse_decimal(frames.text);
  // "1.000" may be a thousand.
  const bool is_unclear =
      frames.text.find('.') != std::string::npos && frames.text.find_first_of("eE") == std::string::npos;
  if (!number || is_unclear || number->places != 0 || number->digits < 1 || number->digits > most)
    frames.refuse(
        "expected a whole number of frames, such as 5000 or 1e6, from 1 to this network's limit of {}",
        with_thousands(most));
  return number->digits;
}

} // namespace

std::vector<option> simulation_flags() {
  return {{.name = "simulate",
           .value = "FRAMES",
           .help = "also run so many frames, such as 1e6, with random crystals and losses"},
          {.name = "seed", .value = "N", .help = "the simulation's seed (default: 1)"},
          {.name = "trace", .value = "FILE", .help = "write a simulated violation, for 'replay'"}};
}

std::optional<order> order_of(const settings& given, const topology& graph) {
  const setting* frames = given.find("simulate");
  if (frames == nullptr) {
    // A configuration file may have these for other commands.
    for (const char* key : {"seed", "trace"})
      if (const setting* idle = given.find(key); idle != nullptr && idle->origin.empty())
        idle->refuse("this applies to a simulation; give --simulate FRAMES");
    return std::nullopt;
  }
  return order{.frames = frames_of(*frames, graph), .seed = seed_of(given)};
}

} // namespace tdmacheck::gmac::sampling

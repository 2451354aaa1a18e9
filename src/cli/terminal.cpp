#include "cli/terminal.hpp"

#include "support/text.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <mutex>

namespace tdmacheck::cli {
namespace {

using namespace std::chrono_literals;

bool on_terminal() { return isatty(STDERR_FILENO) != 0; }

void clear_progress() {
  if (on_terminal())
    std::fputs("\r\033[K", stderr);
}

std::uint64_t bytes_of(const setting& size) {
  const std::string text = lower_case(size.text);
  const std::size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::string_view unit = trim(std::string_view(text).substr(end));
  const std::optional<decimal> amount = parse_decimal(text.substr(0, end));
  const std::size_t power = unit.empty() ? 0 : std::string_view("bkmgt").find(unit[0]);
  const std::string_view rest = unit.substr(std::min<std::size_t>(unit.size(), 1));
  if (!amount || amount->digits == 0 || power > 4 || (!rest.empty() && rest != "b" && rest != "ib"))
    size.refuse("expected a size above 0, such as 500MB or 2GiB");
  wide bytes = amount->digits;
  for (std::size_t k = 0; k < power; ++k)
    bytes *= rest == "b" ? 1000 : 1024;
  return static_cast<std::uint64_t>(std::min<wide>(bytes / power_of_ten(amount->places), INT64_MAX));
}

unsigned available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<unsigned>(CPU_COUNT(&cores)) : 1;
}

} // namespace

budget budget_of(const settings& given, budget::clock::time_point start) {
  budget limits;
  if (const setting* seconds = given.find("time-limit")) {
    const double value = seconds->number().approximate();
    if (value <= 0 || value > 1e9)
      seconds->refuse("the time limit must be above 0 and at most 10^9 seconds");
    limits.deadline =
        start + std::chrono::duration_cast<budget::clock::duration>(std::chrono::duration<double>(value));
  }
  const setting* memory = given.find("memory-limit");
  limits.memory = memory != nullptr ? bytes_of(*memory) : default_memory_limit();
  const setting* threads = given.find("threads");
  limits.threads = threads != nullptr ? static_cast<unsigned>(threads->integer(1, 1024)) : available_cores();

  if (on_terminal())
    limits.progress = [start, next = start + 200ms,
                       lock = std::make_shared<std::mutex>()](const std::string& line) mutable {
      const std::scoped_lock held(*lock);
      const auto now = budget::clock::now();
      if (now < next)
        return;
      next = now + 200ms;
      fmt::print(stderr, "\r\033[K{} s, {} MB: {}", (now - start) / 1s, resident_memory() / 1'000'000, line);
    };
  return limits;
}

void print(std::string_view text) {
  claim_result();
  clear_progress();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    throw input_error("cannot write to standard output: {}", std::strerror(errno));
}

void complain(std::string_view message) {
  clear_progress();
  std::string text = fmt::format("tdmacheck: {}\n", message);
  // It may quote a file, whose escape sequences must not reach the terminal.
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' ' && letter != '\n' && letter != '\t'; }, '?');
  std::fputs(text.c_str(), stderr);
}

} // namespace tdmacheck::cli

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

constexpr const char* erase_line = "\r\033[K";
constexpr std::int64_t most_threads = 1024;

bool on_terminal() { return isatty(STDERR_FILENO) != 0; }

void clear_progress() {
  if (on_terminal())
    std::fputs(erase_line, stderr);
}

/// The bytes in a unit such as "mb" (powers of 1000), or "mib" and "m" (powers of 1024).
std::optional<wide> bytes_in(std::string_view unit) {
  if (unit.empty())
    return 1;
  const std::size_t power = std::string_view("bkmgt").find(unit.front());
  const std::string_view ending = unit.substr(1);
  if (power == std::string_view::npos || (!ending.empty() && ending != "b" && ending != "ib"))
    return std::nullopt;
  const wide step = ending == "b" ? 1000 : 1024;
  wide bytes = 1;
  for (std::size_t k = 0; k < power; ++k)
    bytes *= step;
  return bytes;
}

std::uint64_t bytes_of(const setting& size) {
  const std::string text = lower_case(size.text);
  const std::size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
  const std::optional<decimal> amount = parse_decimal(text.substr(0, end));
  const std::optional<wide> unit = bytes_in(trim(std::string_view(text).substr(end)));
  if (!amount || amount->digits == 0 || !unit)
    size.refuse("expected a size above 0, such as 500MB or 2GiB");
  const wide bytes = amount->digits * *unit / power_of_ten(amount->places);
  return static_cast<std::uint64_t>(std::min<wide>(bytes, INT64_MAX));
}

budget::clock::duration duration_of(const setting& seconds) {
  constexpr double most_seconds = 1e9;
  const double value = seconds.number().approximate();
  if (value <= 0 || value > most_seconds)
    seconds.refuse("the time limit must be above 0 and at most 10^9 seconds");
  return std::chrono::duration_cast<budget::clock::duration>(std::chrono::duration<double>(value));
}

unsigned available_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) != 0)
    return 1;
  return static_cast<unsigned>(CPU_COUNT(&cores));
}

/// Rewrites one line of standard error, from any thread, and no more often than it can be read.
class progress_line {
public:
  explicit progress_line(budget::clock::time_point start) : start_(start), next_(start + pause) {}

  void operator()(const std::string& line) {
    const std::scoped_lock held(*lock_);
    const auto now = budget::clock::now();
    if (now < next_)
      return;
    next_ = now + pause;
    fmt::print(stderr, "{}{} s, {} MB: {}", erase_line, (now - start_) / 1s, resident_memory() / megabyte,
               line);
  }

private:
  static constexpr auto pause = 200ms;
  static constexpr std::uint64_t megabyte = 1'000'000;

  budget::clock::time_point start_;
  budget::clock::time_point next_;
  std::shared_ptr<std::mutex> lock_ = std::make_shared<std::mutex>();
};

} // namespace

budget budget_of(const settings& given, budget::clock::time_point start) {
  budget limits;
  if (const setting* seconds = given.find("time-limit"))
    limits.deadline = start + duration_of(*seconds);
  if (const setting* memory = given.find("memory-limit"))
    limits.memory = bytes_of(*memory);
  else
    limits.memory = default_memory_limit();
  if (const setting* threads = given.find("threads"))
    limits.threads = static_cast<unsigned>(threads->integer(1, most_threads));
  else
    limits.threads = available_cores();
  if (on_terminal())
    limits.progress = progress_line(start);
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

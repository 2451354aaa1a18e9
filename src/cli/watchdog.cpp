#include "cli/watchdog.hpp"

#include "cli/terminal.hpp"
#include "render/json/json.hpp"
#include "support/unfinished_output.hpp"

#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <thread>

namespace tdmacheck::cli {
namespace {

using namespace std::chrono_literals;
using clock = budget::clock;

constexpr auto between_looks = 20ms;
/// How long the program has to end by itself, once a limit is reached.
constexpr auto grace = 800ms;
/// How long the last message may wait for a reader.
constexpr std::chrono::microseconds time_for_message = 150ms;

// A signal handler can reach nothing but a global.
std::atomic<bool> interrupted = false;
std::atomic<bool> memory_limit_noticed = false;

/// What the program tells the watchdog, which keeps the lock for good when it ends the program.
struct orders {
  std::optional<clock::time_point> deadline;
  std::optional<std::uint64_t> memory;
  style prints = style::text;
  bool result_claimed = false;
  std::optional<status> concluded;
};
std::mutex orders_lock;
orders current;

/// Tells when a condition has held without a break for the whole grace period.
class patience {
public:
  bool runs_out(bool condition) {
    const clock::time_point now = clock::now();
    if (!condition || !held_)
      since_ = now;
    held_ = condition;
    return now - since_ >= grace;
  }

private:
  bool held_ = false;
  clock::time_point since_;
};

/// The default limit leaves a quarter of itself free, and memory can grow by more than that within the grace
/// period. An engine that polls overshoots by less than this.
std::uint64_t ceiling_above(std::uint64_t limit) {
  constexpr std::uint64_t least_margin = std::uint64_t{32} << 20U;
  return limit + std::max(limit / 8, least_margin);
}

void exit_unknown(int /*signal*/ = 0) { _exit(static_cast<int>(status::unknown)); }

void end_program(std::string_view reason) {
  remove_unfinished_files();
  std::signal(SIGALRM, exit_unknown);
  const itimerval timer{.it_value = {.tv_usec = time_for_message.count()}};
  setitimer(ITIMER_REAL, &timer, nullptr);
  const std::string message = fmt::format("unknown: {}", reason);
  complain(message);
  if (current.prints == style::json && !current.result_claimed && !standard_output_write::is_under_way()) {
    std::fputs(render::error_as_json(message).c_str(), stdout);
    std::fflush(stdout);
  }
  exit_unknown();
}

class watchdog {
public:
  void look() {
    const std::scoped_lock held(orders_lock);
    if (after_conclusion_.runs_out(current.concluded.has_value()) || (current.concluded && is_overdue()))
      _exit(static_cast<int>(*current.concluded));
    if (after_signal_.runs_out(interrupted))
      end_program(limit_reached::by_interrupt);
    // A reader may take its time over a result; only a signal cuts that short.
    const bool working = !current.result_claimed && !standard_output_write::is_under_way();
    if (after_deadline_.runs_out(working && is_overdue()))
      end_program(limit_reached::by_time);
    if (working && memory_is_out_of_hand())
      end_program(limit_reached::by_memory);
  }

private:
  static bool is_overdue() { return interrupted || (current.deadline && clock::now() >= *current.deadline); }

  /// An engine that has noticed the limit is reporting it, or going on to another query or point.
  bool memory_is_out_of_hand() {
    if (memory_limit_noticed.exchange(false))
      left_alone_until_ = clock::now() + grace;
    if (!current.memory)
      return false;
    const std::uint64_t resident = resident_memory();
    const bool lasting = above_memory_.runs_out(resident > *current.memory);
    return clock::now() >= left_alone_until_ && (lasting || resident > ceiling_above(*current.memory));
  }

  patience after_conclusion_;
  patience after_signal_;
  patience after_deadline_;
  patience above_memory_;
  clock::time_point left_alone_until_;
};

void start() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  std::thread([] {
    for (watchdog dog;; std::this_thread::sleep_for(between_looks)) {
      try {
        dog.look();
      } catch (const std::bad_alloc&) {
        continue; // The thread that used the memory up meets this too, and reports it.
      }
    }
  }).detach();
}

} // namespace

void watch(budget& limits, style prints) {
  limits.interrupted = &interrupted;
  limits.memory_limit_noticed = &memory_limit_noticed;
  const std::scoped_lock held(orders_lock);
  current = {.deadline = limits.deadline, .memory = limits.memory, .prints = prints};
  static std::once_flag started;
  std::call_once(started, start);
}

void claim_result() {
  const std::scoped_lock held(orders_lock);
  current.result_claimed = true;
}

status conclude(status code) {
  std::fflush(stdout);
  const std::scoped_lock held(orders_lock);
  current.result_claimed = true;
  current.concluded = code;
  return code;
}

} // namespace tdmacheck::cli

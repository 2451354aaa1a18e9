#include "smt/solve.hpp"

#include <condition_variable>
#include <thread>

namespace tdmacheck::smt {

z3::check_result solve(z3::solver& solver, unsigned effort, const budget& limits,
                       const z3::expr_vector* assumed) {
  limits.check();
  solver.set("rlimit", effort);
  solver.set("ctrl_c", false); // Z3 would swallow the signal.
  // Z3 cannot poll the budget, so a thread does.
  std::exception_ptr exceeded;
  z3::check_result answer = z3::unknown;
  {
    const std::jthread watcher([&](const std::stop_token& done) {
      std::mutex unshared;
      std::unique_lock lock(unshared);
      std::condition_variable_any wake;
      while (!wake.wait_for(lock, done, std::chrono::milliseconds(50), [&] { return done.stop_requested(); }))
        try {
          limits.check();
        } catch (const limit_reached&) {
          exceeded = std::current_exception();
          solver.ctx().interrupt();
        }
    });
    try {
      answer = assumed != nullptr ? solver.check(*assumed) : solver.check();
    } catch (const z3::exception&) {
      // An interrupt can also end the call in this way.
    }
  }
  if (exceeded)
    std::rethrow_exception(exceeded);
  return answer;
}

} // namespace tdmacheck::smt

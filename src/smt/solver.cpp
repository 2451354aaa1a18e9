#include "smt/solver.hpp"

#include <algorithm>
#include <cassert>
#include <future>
#include <thread>

namespace tdmacheck::smt {
namespace {

std::atomic<int> left_behind = 0;

z3::expr_vector copied(std::span<const z3::expr> formulas, z3::context& into) {
  z3::expr_vector all(terms());
  for (const z3::expr& formula : formulas)
    all.push_back(formula);
  return {into, all};
}

} // namespace

struct solver::job {
  explicit job(settings chosen) {
    problem.set("rlimit", chosen.effort);
    problem.set("ctrl_c", false); // Z3 would swallow the signal.
    if (chosen.older_arithmetic)
      problem.set("arith.solver", 2U);
  }

  z3::check_result run() try {
    for (const z3::expr& formula : added)
      problem.add(formula);
    return assumed.empty() ? problem.check() : problem.check(assumed);
  } catch (const z3::exception&) {
    return z3::unknown; // An interrupt or the end of the effort can also show in this way.
  }

  z3::context context;
  z3::solver problem{context, z3::solver::simple()};
  z3::expr_vector added{context};
  z3::expr_vector assumed{context};
};

z3::context& terms() {
  thread_local z3::context context;
  return context;
}

z3::check_result solver::check(const budget& limits, std::span<const z3::expr> assumed) {
  constexpr auto between_polls = std::chrono::milliseconds(50);
  limits.check();
  if (!job_)
    job_ = std::make_shared<job>(settings_);
  job_->added = copied(pending_, job_->context);
  job_->assumed = copied(assumed, job_->context);
  pending_.clear();

  std::packaged_task<z3::check_result()> task([running = job_.get()] { return running->run(); });
  std::future<z3::check_result> answer = task.get_future();
  std::thread worker(std::move(task));
  try {
    while (answer.wait_for(between_polls) != std::future_status::ready)
      limits.check();
  } catch (const limit_reached&) {
    ++left_behind;
    std::thread([worker = std::move(worker), answer = std::move(answer), owned = std::move(job_),
                 between_polls]() mutable {
      do
        owned->context.interrupt();
      while (answer.wait_for(between_polls) != std::future_status::ready);
      worker.join();
      owned.reset();
      --left_behind;
    }).detach();
    throw;
  }
  worker.join();
  return answer.get();
}

z3::model solver::model() const {
  assert(job_);
  z3::model found = job_->problem.get_model();
  return {found, terms(), z3::model::translate()};
}

std::vector<std::size_t> solver::core() const {
  assert(job_);
  std::vector<unsigned> needed;
  for (const z3::expr& literal : job_->problem.unsat_core())
    needed.push_back(literal.id());
  std::vector<std::size_t> positions;
  for (std::size_t k = 0; const z3::expr& literal : job_->assumed) {
    if (std::ranges::count(needed, literal.id()) != 0)
      positions.push_back(k);
    ++k;
  }
  return positions;
}

std::string to_smt2(std::span<const z3::expr> formulas) {
  // Z3 names shared terms by their numbers, which only a fresh context gives in a fixed order.
  z3::context fresh;
  z3::solver printer(fresh, z3::solver::simple());
  for (const z3::expr& formula : copied(formulas, fresh))
    printer.add(formula);
  return "(set-logic ALL)\n" + printer.to_smt2("unknown");
}

bool is_still_running() { return left_behind != 0; }

} // namespace tdmacheck::smt

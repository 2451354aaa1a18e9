#include "support/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <mutex>

namespace tdmacheck {
namespace {

/// oneTBB orders its tasks inside a library that ThreadSanitizer cannot see into. Passing through a lock at
/// both ends of each task states that order again, in a form that it knows.
class handover {
public:
  handover() { pass(); }
  handover(const handover&) = delete;
  ~handover() { pass(); }

private:
  static void pass() {
    static constinit std::mutex gate;
    const std::scoped_lock held(gate);
  }
};

template <class Work>
void on_threads(unsigned threads, const Work& work) {
  const handover all;
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(static_cast<int>(threads)).execute(work);
}

} // namespace

void for_each_index(unsigned threads, std::size_t count, const std::function<void(std::size_t)>& work) {
  const auto task = [&](std::size_t k) {
    const handover own;
    work(k);
  };
  on_threads(threads, [&] { tbb::parallel_for(std::size_t{0}, count, task, tbb::simple_partitioner()); });
}

void detail::in_order(unsigned threads, const std::function<job()>& take,
                      const std::function<void(void*)>& work, const std::function<void(void*)>& finish) {
  const auto first = [&](tbb::flow_control& flow) {
    const handover own;
    job next = take();
    if (!next)
      flow.stop();
    return next;
  };
  const auto second = [&](job next) {
    const handover own;
    work(next.get());
    return next;
  };
  const auto third = [&](const job& next) {
    const handover own;
    finish(next.get());
  };
  on_threads(threads, [&] {
    tbb::parallel_pipeline(std::size_t{32} * threads,
                           tbb::make_filter<void, job>(tbb::filter_mode::serial_in_order, first) &
                               tbb::make_filter<job, job>(tbb::filter_mode::parallel, second) &
                               tbb::make_filter<job, void>(tbb::filter_mode::serial_in_order, third));
  });
}

} // namespace tdmacheck

#include "support/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

namespace tdmacheck {
namespace {

template <class Work>
void on_threads(unsigned threads, const Work& work) {
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(static_cast<int>(threads)).execute(work);
}

} // namespace

void for_each_index(unsigned threads, std::size_t count, const std::function<void(std::size_t)>& work) {
  on_threads(threads, [&] { tbb::parallel_for(std::size_t{0}, count, work, tbb::simple_partitioner()); });
}

void detail::in_order(unsigned threads, const std::function<job()>& take,
                      const std::function<void(void*)>& work, const std::function<void(void*)>& finish) {
  const auto first = [&](tbb::flow_control& flow) {
    job next = take();
    if (!next)
      flow.stop();
    return next;
  };
  const auto second = [&](job next) {
    work(next.get());
    return next;
  };
  on_threads(threads, [&] {
    tbb::parallel_pipeline(std::size_t{32} * threads,
                           tbb::make_filter<void, job>(tbb::filter_mode::serial_in_order, first) &
                               tbb::make_filter<job, job>(tbb::filter_mode::parallel, second) &
                               tbb::make_filter<job, void>(tbb::filter_mode::serial_in_order,
                                                           [&](const job& next) { finish(next.get()); }));
  });
}

} // namespace tdmacheck

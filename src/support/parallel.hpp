#pragma once

#include <functional>
#include <memory>

/// The little of oneTBB that is needed, kept behind one file because its headers are slow to compile.
namespace tdmacheck {

/// Calls `work` for 0 to count - 1. An exception from any call is passed on.
void for_each_index(unsigned threads, std::size_t count, const std::function<void(std::size_t)>& work);

namespace detail {
using job = std::shared_ptr<void>;
void in_order(unsigned threads, const std::function<job()>& take, const std::function<void(void*)>& work,
              const std::function<void(void*)>& finish);
} // namespace detail

/// Takes jobs one at a time until `take` returns false, works on several at once, and finishes them one at a
/// time in the order in which they were taken. Only a bounded number exist at once.
template <class Job, class Take, class Work, class Finish>
void in_order(unsigned threads, const Take& take, const Work& work, const Finish& finish) {
  detail::in_order(
      threads,
      [&]() -> detail::job {
        auto job = std::make_shared<Job>();
        return take(*job) ? job : nullptr;
      },
      [&](void* job) { work(*static_cast<Job*>(job)); }, [&](void* job) { finish(*static_cast<Job*>(job)); });
}

} // namespace tdmacheck

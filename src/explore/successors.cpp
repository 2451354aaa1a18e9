#include "explore/successors.hpp"

namespace tdmacheck::explore {

void successors::for_each_initial(const zone::space& zones,
                                  const std::function<void(const zone::dbm&)>& keep) {
  steps_.for_each_initial([&] {
    zone::dbm zero(zones);
    count_work(zero);
    if (describe_target())
      arrive(zero, {}, keep);
  });
}

std::span<zone::dbm> successors::cut_to(std::span<const zone::constraint> guard,
                                        std::span<const zone::dbm> zones) {
  std::size_t kept = 0;
  for (const zone::dbm& z : zones) {
    count_work(z);
    if (kept == allowed_.size())
      allowed_.push_back(z);
    else
      allowed_[kept] = z;
    if (allowed_[kept].constrain(guard))
      ++kept;
  }
  return std::span(allowed_).first(kept);
}

void successors::beat() {
  work_ = 0;
  if (heartbeat_)
    heartbeat_();
}

} // namespace tdmacheck::explore

#include "explore/semantics/successors.hpp"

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

void successors::beat() {
  work_ = 0;
  if (heartbeat_)
    heartbeat_();
}

} // namespace tdmacheck::explore

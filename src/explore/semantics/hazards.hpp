#pragma once

#include "explore/semantics/conjunction.hpp"

namespace tdmacheck::explore {

/// A run-time error that only some valuations of the clocks lead to.
class hazard : public model::fault {
public:
  hazard(const model::fault& failure, disjunction where)
      : model::fault(failure), where_(std::make_shared<const disjunction>(std::move(where))) {}
  [[nodiscard]] const disjunction& where() const { return *where_; }

private:
  /// Shared, since copying an exception must not throw.
  std::shared_ptr<const disjunction> where_;
};

/// The faults that evaluating `f` from left to right meets in `z`, leftmost first. Each of their pieces
/// meets `z`, and takes no bound from it.
std::vector<hazard> hazards_of(const model::formula& f, model::machine& state, const zone::dbm& z,
                               const deadlock_oracle& deadlock = {});

/// Throws the first of those, if there is one.
void raise_hazard(const model::formula& f, model::machine& state, const zone::dbm& z,
                  const deadlock_oracle& deadlock = {});

/// Drops the pieces that do not meet `z`.
void keep_meeting(disjunction& pieces, const zone::dbm& z);

} // namespace tdmacheck::explore

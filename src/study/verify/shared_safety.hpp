#pragma once

#include "study/verify/docket.hpp"

namespace tdmacheck::study {

/// Decides the queries that ask for a reachable state, many in one search.
class shared_safety {
public:
  /// `system` is a fresh instance of the docket's model.
  shared_safety(docket& work, model::instance system);

  [[nodiscard]] bool covers(std::size_t property) const;
  /// Gives a result to each property that it covers.
  void decide();

private:
  struct query {
    std::size_t property;
    model::goal goal;
  };
  using group = std::vector<const query*>;

  void add_query(std::size_t property);
  void drop_readers_of_meta_variables();
  [[nodiscard]] std::vector<group> groups() const;
  /// Once the shared search has met its goal, it needs finer zones or a better run.
  [[nodiscard]] bool needs_own_run(const query& each) const;
  /// Takes those that it decides out of `members`, and gives how the search ended for the others.
  explore::outcome search(group& members, const explore::search_options& options, const budget& limits);
  void settle(const query& each, const explore::outcome& done);
  void decide(group members);

  docket& work_;
  model::instance system_;
  std::vector<query> queries_;
};

} // namespace tdmacheck::study

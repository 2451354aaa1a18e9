#pragma once

#include "study/verify/query_batch.hpp"

namespace tdmacheck::study {

/// Decides the queries that ask for a reachable state, many in one search.
class shared_safety {
public:
  /// The queries of `batch` are `A[]` or `E<>`.
  shared_safety(docket& work, query_batch batch);

  [[nodiscard]] bool covers(std::size_t property) const;
  /// Gives a result to each property that it covers.
  void decide();

private:
  using query = query_batch::query;
  using group = std::vector<const query*>;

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

#pragma once

#include "explore/reach/question.hpp"
#include "study/verify/docket.hpp"

namespace tdmacheck::study {

/// Decides the queries that ask for a reachable state, many in one search. What it leaves open, mistakes
/// included, is for each query's own search.
class shared_safety {
public:
  /// `system` is a fresh instance of the docket's model.
  shared_safety(docket& work, model::instance system);

  [[nodiscard]] bool covers(std::size_t property) const;
  void decide();

private:
  struct query {
    std::size_t property;
    model::goal goal;
    /// Zones that hold more than is reachable have met it, so it needs finer ones.
    bool is_suspected = false;
  };
  using group = std::vector<query*>;

  void add_query(std::size_t property);
  void drop_readers_of_meta_variables();
  std::vector<group> groups();
  /// Only an answer is wanted of a goal that the search cannot settle by reaching it.
  [[nodiscard]] explore::sought sought_for(const query& each) const;
  [[nodiscard]] bool is_open(const query& each) const;
  void settle(const query& each, const explore::outcome& done);
  /// Gives how the search ended for those of `members` that it leaves open.
  explore::outcome search(const group& members, const explore::search_options& options, const budget& limits);
  void decide(group members);

  docket& work_;
  model::instance system_;
  std::vector<query> queries_;
  /// Deadlocks are looked for among zones that are exact enough for them.
  bool is_exact_ = false;
};

} // namespace tdmacheck::study

#include "fuzz/encode.hpp"

#include "proof/query.hpp"

#include <utility>

namespace tdmacheck::fuzz {

void encode(const proof::script& script, const model::constants& values, std::size_t choice) {
  const proof::family model(script);
  if (script.facts.empty())
    return;
  const auto pick = [&](std::size_t count) { return std::exchange(choice, choice / count) % count; };
  const proof::fact& claim = script.facts[pick(script.facts.size())];
  std::vector<std::string> actions{"init", "delay"};
  for (const proof::family::action& a : model.actions)
    actions.push_back(a.named->name);
  proof::goal wanted{.claim = &claim,
                     .action = claim.kind == proof::role::invariant ? actions[pick(actions.size())] : ""};
  if (claim.on) {
    wanted.action = claim.on->action.name;
    if (model.find_action(wanted.action) == nullptr)
      return;
  }
  proof::premises given;
  if (const proof::fact& premise = script.facts[pick(script.facts.size())]; !premise.on)
    given.facts.push_back(&premise);
  const bool exact = pick(2) == 1;
  (void)proof::query(
      script, model,
      claim.kind == proof::role::assumption ? proof::goal{.kind = proof::goal::form::contradiction} : wanted,
      given, exact ? values : model::constants{}, exact ? proof::encoding::exact : proof::encoding::general)
      .to_smt2();
}

} // namespace tdmacheck::fuzz

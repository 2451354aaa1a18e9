#include "study/sweep/commands.hpp"

#include "study/sweep/findings.hpp"
#include "study/sweep/merge.hpp"
#include "study/sweep/sweep.hpp"
#include "study/sweep/verdict_map.hpp"
#include "support/text.hpp"

namespace tdmacheck::study {
namespace {

constexpr document::audience reviewer = document::audience::reviewer;

/// An unsafe point is a finding like any other; only one that contradicts the constraints is a "no".
protocol::status status_of(const sweep::summary& sum) {
  if (sum.contradictions.count != 0)
    return protocol::status::no;
  if (sum.unknown + sum.pending() != 0 || sum.has_undecided_claims())
    return protocol::status::unknown;
  return protocol::status::yes;
}

sweep::shard shard_of(const settings& given) {
  const setting* written = given.find("shard");
  if (written == nullptr)
    return {};
  const std::optional<sweep::shard> part = sweep::shard::parse(written->text);
  if (!part)
    written->refuse("expected K/N with 1 <= K <= N <= 1,000,000");
  return *part;
}

void describe(document::result& out, const sweep::grid& points) {
  const protocol::sweep_scheme& scheme = points.format().scheme();
  const sweep::axis* nodes = points.axis_of(points.format().nodes_column());
  points.sample().describe_network(out, nodes == nullptr || nodes->size() == 1);
  for (const sweep::axis& each : points.axes())
    out.add_fact(each.key(), each.written().text, reviewer);
  out.add_fact("Model", scheme.model_title, reviewer);
  std::string assumed = join(points.sample().assumptions(), "; ");
  if (!points.format().optional_columns().empty()) // The sample has them at their defaults.
    assumed += fmt::format(" (except as set by {})", enumerate(points.format().optional_columns()));
  out.add_fact("Assumes", assumed, reviewer);
  out.inputs = points.identity();
  if (scheme.users_model)
    out.inputs += scheme.users_model->text;
}

} // namespace

protocol::answer sweep_grid(const protocol::definition& swept, const protocol::request& asked,
                            const std::optional<std::filesystem::path>& out) {
  sweep::options chosen{.check = asked.options, .part = shard_of(asked.given), .out = out};
  notes remarks;
  const sweep::grid points(swept, asked.given, remarks);
  std::optional<proof::script> lemmas;
  if (const setting* name = asked.given.find("lemmas")) {
    lemmas.emplace(swept.load_proof(*name, {.configured = true}));
    chosen.lemmas = &*lemmas;
  }
  sweep::verdict_map map(points);
  if (asked.wanted.review)
    chosen.observe = [&](const sweep::row& result) { map.add(result); };
  const sweep::summary sum = sweep::run(points, chosen, asked.limits);

  protocol::answer result{.shown = document::result("sweep", asked.wanted), .ends_in = status_of(sum)};
  add_findings(result.shown, sum, remarks);
  if (asked.wanted.review) {
    describe(result.shown, points);
    result.shown.add_heading("The map");
    map.show(result.shown);
  }
  return result;
}

protocol::answer merge_shards(const protocol::definition& swept, std::span<const std::string> files,
                              const protocol::request& asked,
                              const std::optional<std::filesystem::path>& out) {
  const sweep::summary sum = sweep::merge(swept, files, out, asked.limits);
  protocol::answer result{.shown = document::result("merge", asked.wanted), .ends_in = status_of(sum)};
  add_findings(result.shown, sum, {});
  return result;
}

} // namespace tdmacheck::study

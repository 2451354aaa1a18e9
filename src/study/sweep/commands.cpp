#include "study/sweep/commands.hpp"

#include "study/sweep/findings.hpp"
#include "study/sweep/merge.hpp"
#include "study/sweep/risk_map.hpp"
#include "study/sweep/sweep.hpp"
#include "study/sweep/verdict_map.hpp"
#include "support/text.hpp"

namespace tdmacheck::study {
namespace {

constexpr document::audience reviewer = document::audience::reviewer;

/// An unsafe point is a finding like any other; only one that contradicts the constraints is a "no".
protocol::status status_of(const sweep::summary& sum) {
  if (sum.errors.count != 0 && sum.errors.count == sum.rows()) // The fault is hardly that of the values.
    return protocol::status::bad_input;
  if (sum.has_contradictions())
    return protocol::status::no;
  if (sum.unknown + sum.errors.count + sum.unknown_risks + sum.pending() != 0 || sum.has_undecided_claims())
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
  const sweep::axis* nodes = points.axis_of_nodes();
  points.sample().describe_network(out, nodes == nullptr || nodes->size() == 1);
  for (const sweep::axis& each : points.axes())
    out.add_fact(each.key(), each.values(), reviewer);
  out.add_fact("Model", scheme.model_title, reviewer);
  std::string assumed = join(points.sample().assumptions(), "; ");
  const std::vector<std::string> at_defaults = points.format().columns_with_defaults(); // In the sample.
  if (!at_defaults.empty())
    assumed += fmt::format(" (except as set by {})", enumerate(at_defaults));
  if (points.format().has_risk())
    assumed = "for the verdicts: " + assumed;
  out.add_fact("Assumes", assumed, reviewer);
  out.inputs = points.identity();
  if (scheme.users_model)
    out.inputs += scheme.users_model->text;
}

/// What a report shows of the rows.
class maps {
public:
  maps(const sweep::grid& points, const settings& in_file)
      : layout_(points), mark_(points, layout_, in_file), verdicts_(points.format(), layout_),
        risks_(layout_, points.sample().acceptable_risk()) {}
  maps(const maps&) = delete;

  void add(const sweep::row& result) {
    mark_.add(result);
    verdicts_.add(result);
    risks_.add(result);
  }

  void show(document::result& out, const sweep::summary& sum) const {
    out.add_heading("The map");
    mark_.explain(out, sum);
    verdicts_.show(out, mark_);
    if (!sum.format.has_risk())
      return;
    out.add_heading("The risk");
    risks_.show(out, mark_);
  }

private:
  sweep::map_layout layout_;
  sweep::shipping_mark mark_;
  sweep::verdict_map verdicts_;
  sweep::risk_map risks_;
};

} // namespace

protocol::answer sweep_grid(const protocol::definition& swept, const protocol::request& asked,
                            const settings& in_file, const std::optional<std::filesystem::path>& out) {
  sweep::options chosen{.check = asked.options, .part = shard_of(asked.given), .out = out};
  notes remarks;
  const sweep::grid points(swept, asked.given, remarks);
  std::optional<proof::script> lemmas;
  if (const setting* name = asked.given.find("lemmas")) {
    lemmas.emplace(swept.load_proof(*name, {.configured = true}));
    chosen.lemmas = &*lemmas;
  }
  std::optional<maps> pictures;
  if (asked.wanted.review) {
    pictures.emplace(points, in_file);
    chosen.observe = [&](const sweep::row& result) { pictures->add(result); };
  }
  const sweep::summary sum = sweep::run(points, chosen, asked.limits);
  std::erase_if(remarks,
                [&](const std::string& each) { return std::ranges::count(sum.roundings, each) != 0; });

  protocol::answer result{.shown = document::result("sweep", asked.wanted), .ends_in = status_of(sum)};
  add_findings(result.shown, sum, remarks);
  if (result.ends_in == protocol::status::bad_input)
    result.complaints.push_back(sum.first_error());
  if (pictures) {
    describe(result.shown, points);
    pictures->show(result.shown, sum);
  }
  return result;
}

protocol::answer merge_shards(protocol::definitions known, std::span<const std::string> files,
                              const protocol::request& asked,
                              const std::optional<std::filesystem::path>& out) {
  const sweep::summary sum = sweep::merge(known, files, out, asked.limits);
  protocol::answer result{.shown = document::result("merge", asked.wanted), .ends_in = status_of(sum)};
  add_findings(result.shown, sum, {});
  return result;
}

} // namespace tdmacheck::study

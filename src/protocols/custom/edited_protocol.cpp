#include "protocols/custom/edited_protocol.hpp"

#include "language/any_model.hpp"
#include "protocol/assignment.hpp"
#include "protocols/custom/model_check.hpp"
#include "protocols/custom/replay.hpp"
#include "support/files.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::custom {
namespace {

using protocol::configuration_ref;

class edited_configuration final : public protocol::configuration {
public:
  edited_configuration(configuration_ref original, const protocol::model_file& model, const settings& given)
      : original_(std::move(original)), model_(model), own_constants_(constants_of(given, model)) {}

  configuration_ref with(const settings& given, notes& remarks) const override {
    return std::make_shared<edited_configuration>(original_->with(given, remarks), model_, given);
  }

  std::optional<std::string> broken_rule() const override { return original_->broken_rule(); }
  protocol::finding check(const protocol::check_options& options, const budget& limits) const override {
    return check_model(model_, as_automata(), options.search, limits);
  }
  protocol::automata as_automata() const override {
    protocol::automata configured = original_->as_automata_in(model_);
    for (const auto& own : own_constants_)
      if (!configured.constants.insert(own).second)
        throw std::logic_error(fmt::format("no flag is listed for the constant {}", own.first));
    return configured;
  }

  /// Refuses a model that does not fit the configuration, or lacks a name that the invariant reads.
  std::string exported(protocol::checker to, const budget& limits) const override {
    protocol::automata configured = as_automata();
    model::instance system(model_.resolved, configured.constants, limits);
    protocol::violation(system, configured.probe, model_.text.name);
    configured.dimensions.clear();
    for (const model::object& variable : system.net().code.variables)
      if (configured.constants.contains(variable.name))
        for (const model::data_type* type = variable.type.get(); type->element; type = type->element.get())
          configured.dimensions[variable.name].push_back(type->size / type->element->size);
    return protocol::exported(model_, configured, to, limits);
  }

  protocol::sweep_point as_sweep_point() const override { return original_->as_sweep_point(); }
  std::string grid_identity(const settings& given) const override { return original_->grid_identity(given); }
  bool is_quick_to_check(const protocol::check_options&) const override { return false; }
  void describe_network(document::result& out, bool in_detail) const override {
    original_->describe_network(out, in_detail);
  }

  std::string meaning_of(verdict answer) const override { return original_->meaning_of(answer); }
  std::vector<std::string> assumptions() const override {
    std::vector<std::string> assumed = original_->assumptions_in_a_copy();
    assumed.insert(assumed.begin(), "the model as written");
    return assumed;
  }
  void describe(document::result& out) const override {
    original_->describe(out);
    out.add_fact("Model", model_.text.name);
    out.data()["model"] = model_.text.name;
    out.inputs += model_.text.text;
    if (own_constants_.empty())
      return;
    out.add_fact("Constants", protocol::text_of(own_constants_));
    for (const auto& [name, values] : own_constants_) {
      if (values.size() == 1)
        out.data()["constants"][name] = values.front();
      else
        out.data()["constants"][name] = values;
    }
    out.inputs += protocol::text_of(own_constants_);
  }
  void add_structure(document::result& out, const document::demand& wanted) const override {
    document::demand data_only = wanted;
    data_only.prose = false; // It would speak of the original's theory.
    original_->add_structure(out, data_only);
    out.data().erase("constraints"); // The published ones, which say nothing of this model.
  }
  void add_margins(document::result&, const protocol::finding&, const document::demand&,
                   const budget&) const override {}
  void add_picture(document::result& out, const protocol::picture_request&,
                   const budget& limits) const override {
    original_->add_picture(out, {.with_margins = false}, limits);
  }

private:
  configuration_ref original_;
  const protocol::model_file& model_;
  /// Those of --set, which the original does not have.
  model::constants own_constants_;
};

language::source read_copy(const std::filesystem::path& file) {
  language::source text{file.string(), read_text(file)};
  if (language::format_of(text) == language::model_format::tchecker)
    throw input_error("{}: TChecker's format has no constants for the configuration to set; use verify, or "
                      "give --model a model in UPPAAL's XTA or XML",
                      text.name);
  return text;
}

} // namespace

edited_protocol::edited_protocol(const protocol::definition& original, const std::filesystem::path& file)
    : original_(original), model_(original.adopt(read_copy(file))), sweeps_(original.sweeps()) {
  sweeps_.model_title = model_.text.name;
  sweeps_.users_model = model_.text;
}

configuration_ref edited_protocol::resolve(const settings& given, notes& remarks) const {
  const std::map<std::string, std::string> flags = original_.flags_by_constant();
  for (const protocol::assignment& each : assignments_of(given, model_))
    if (flags.contains(each.name))
      each.written.refuse("the configuration sets {}; use --{}", each.name, flags.at(each.name));
  configuration_ref config = original_.resolve(given, remarks);
  if (config->has_risk())
    throw input_error(
        "the risk is bounded only for the shipped protocol; with --model, leave out loss and risk");
  return std::make_shared<edited_configuration>(std::move(config), model_, given);
}

language::source edited_protocol::adopt(language::source copy) const {
  return original_.adopt(std::move(copy));
}

protocol::answer edited_protocol::replay(const nlohmann::json& trace, const std::filesystem::path& file,
                                         const protocol::request& asked) const {
  return replay_model_trace(trace, file, asked);
}

} // namespace tdmacheck::custom

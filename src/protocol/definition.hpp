#pragma once

#include "proof/extension.hpp"
#include "proof/script.hpp"
#include "protocol/answer.hpp"
#include "protocol/configuration.hpp"

#include <nlohmann/json_fwd.hpp>

#include <span>

/// What the commands know of a protocol. Each one is a folder of protocols/ that implements this.
namespace tdmacheck::protocol {

/// A setting of a protocol, which is a flag and a key of a configuration file.
struct parameter {
  /// What a sweep may put in its place.
  enum class quantity : std::uint8_t {
    none,        ///< it is no number
    count,       ///< whole numbers
    length,      ///< whole numbers, or times if the tick rate is known
    fraction,    ///< any decimals
    period,      ///< any decimals, or times whatever the tick rate
    time,        ///< times; a bare number is whatever the protocol makes of it
    probability, ///< decimals or percentages from 0 to 1, on which only the risk depends
  };

  option flag;
  quantity swept_as = quantity::none;
  /// Of an optional number: the value, as a sweep writes it, that is the same as leaving it out.
  std::string default_value{};
  /// The words that its value may be, for a shell to complete.
  std::vector<std::string> choices{};
};

/// What the help and a shell's completion say of a protocol.
struct introduction {
  /// Its name in a sentence.
  std::string title;
  /// By command: the arguments of some typical calls.
  std::map<std::string, std::vector<std::string>> examples{};
  /// The names of its shipped proofs. Without any, `prove` does not apply to it.
  std::vector<std::string> proofs{};
};

/// A parameter whose safe values are an interval, so that a search may bisect.
struct monotone_parameter {
  enum class shape : std::uint8_t { safer_when_small, safer_when_large, unsafe_on_both_sides };

  std::string name;
  shape safety = shape::safer_when_small;
  /// A valid value to read the other settings with.
  std::string placeholder{};
  /// It is found to this many decimal places, or to as many more as give three digits, up to the finest.
  int places = 0;
  int finest_places = 0;
  /// It has so few valid values that, for a user's copy of the model, each can be tried.
  bool has_few_values = false;
};

/// What a command is given, beside its own arguments.
struct request {
  settings given{};
  check_options options{};
  document::demand wanted{};
  budget limits{};
};

/// Work that only its protocol can do, such as finding a slot assignment for `solve`.
struct design_task {
  std::string name;
  /// Those that it reads beside the protocol's parameters.
  std::vector<option> flags{};
  std::function<answer(const request&)> run{};
};

/// The settings give no network, whatever their other numbers are. Another count of nodes may give one.
class network_error : public input_error {
public:
  explicit network_error(const input_error& cause) : input_error(cause) {}
};

class definition {
public:
  virtual ~definition() = default;

  /// As --protocol and a trace have it.
  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual introduction introduced() const = 0;
  /// A sweep varies the numbers in this order, the last fastest.
  [[nodiscard]] virtual std::span<const parameter> parameters() const = 0;
  [[nodiscard]] virtual std::span<const monotone_parameter> monotone_parameters() const { return {}; }
  [[nodiscard]] virtual std::span<const design_task> design_tasks() const { return {}; }
  /// The flags `simulate` and those that go with it, if `check` can simulate this protocol.
  [[nodiscard]] virtual std::vector<option> simulation_flags() const { return {}; }
  /// The command `risk`, if the protocol has one.
  [[nodiscard]] virtual const design_task* risk_task() const { return nullptr; }
  /// The same for `constraints`.
  [[nodiscard]] virtual const design_task* constraints_task() const { return nullptr; }
  [[nodiscard]] virtual const sweep_scheme& sweeps() const = 0;

  /// Reads each value and checks it alone; the result's `broken_rule` checks them together.
  /// What is wrong with the network is a `network_error`.
  [[nodiscard]] virtual configuration_ref resolve(const settings& given, notes& remarks) const = 0;

  /// Its timed automata.
  [[nodiscard]] virtual const model_file& model() const = 0;
  /// What a result calls them.
  [[nodiscard]] virtual std::string model_title() const { return "the shipped model"; }
  /// For each of their constants that a configuration sets, the flag that decides it.
  [[nodiscard]] virtual std::map<std::string, std::string> flags_by_constant() const { return {}; }
  /// A user's copy of them, in the form whose constants a configuration sets.
  [[nodiscard]] virtual language::source adopt(language::source copy) const { return copy; }

  /// What it adds to the prover, if anything.
  [[nodiscard]] virtual const proof::extension& proof_extension() const { return proof::no_extension(); }
  /// The file that `name` gives or, if there is none, the shipped proof of that name.
  [[nodiscard]] language::source proof_text(const setting& name) const;
  /// That proof, over its model.
  [[nodiscard]] proof::script load_proof(const setting& name, const proof::script_options& options) const;

  /// Re-runs a trace that one of its counterexamples wrote.
  [[nodiscard]] virtual answer replay(const nlohmann::json& trace, const std::filesystem::path& file,
                                      const request& asked) const = 0;
};

using definitions = std::span<const definition* const>;

/// Refuses a configuration that breaks a side condition.
configuration_ref resolve_valid(const definition& protocol, const settings& given, notes& remarks);
std::vector<option> flags_of(const definition& protocol);

} // namespace tdmacheck::protocol

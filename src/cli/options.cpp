#include "cli/options.hpp"

namespace tdmacheck::cli {

bool is_set(const settings& given, std::string_view key) { return given.is_set(key); }

explore::search_options search_options_of(const settings& given) {
  explore::search_options options{.merge = !is_set(given, "no-merge"),
                                  .alu = !is_set(given, "no-alu"),
                                  .narrow = !is_set(given, "no-narrow")};
  if (is_set(given, "no-avx2"))
    options.kernels = zone::instructions::portable;
  if (const setting* order = given.find("order"))
    options.states_by =
        static_cast<explore::order>(order->choice({"auto", "topological", "oldest", "breadth"}));
  return options;
}

analysis::check_options check_options_of(const settings& given) {
  analysis::check_options options{.search = search_options_of(given)};
  if (const setting* engine = given.find("engine")) {
    options.chosen = static_cast<analysis::engine>(engine->choice({"auto", "zones", "messages"}));
    if (options.chosen == analysis::engine::messages && given.find("model") != nullptr)
      engine->refuse("this engine knows only the shipped model; --model needs the engine auto or zones");
  }
  return options;
}

analysis::protocol_model protocol_of(const settings& given) {
  const setting* file = given.find("model");
  return analysis::protocol_model(file != nullptr ? std::optional(file->path()) : std::nullopt);
}

} // namespace tdmacheck::cli

#include "cli/deliver.hpp"

#include "cli/terminal.hpp"
#include "protocols/custom/edited_protocol.hpp"
#include "render/html/page.hpp"
#include "render/json/json.hpp"
#include "render/text/text.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace tdmacheck::cli {
namespace {

explore::search_options search_options_of(const settings& given) {
  explore::search_options options{.merge = !given.is_set("no-merge"),
                                  .alu = !given.is_set("no-alu"),
                                  .narrow = !given.is_set("no-narrow"),
                                  .leap = !given.is_set("no-leap"),
                                  .symmetry = !given.is_set("no-symmetry"),
                                  .forget = !given.is_set("no-forget"),
                                  .share = !given.is_set("no-share"),
                                  .subsume = !given.is_set("no-subsume")};
  if (given.is_set("no-avx2"))
    options.kernels = zone::instructions::portable;
  if (const setting* order = given.find("order"))
    options.states_by =
        static_cast<explore::order>(order->choice({"auto", "topological", "oldest", "breadth", "depth"}));
  if (given.is_set("shortest") && given.is_set("fastest"))
    throw input_error("give either --shortest or --fastest");
  if (given.is_set("shortest"))
    options.preferred = explore::run_choice::shortest;
  if (given.is_set("fastest"))
    options.preferred = explore::run_choice::fastest;
  return options;
}

protocol::check_options check_options_of(const settings& given) {
  protocol::check_options options{.search = search_options_of(given)};
  if (const setting* engine = given.find("engine")) {
    options.chosen = static_cast<protocol::engine>(engine->choice({"auto", "zones", "messages"}));
    if (options.chosen == protocol::engine::messages && given.find("model") != nullptr)
      engine->refuse("this engine knows only the shipped model; --model needs the engine auto or zones");
  }
  return options;
}

} // namespace

outputs::outputs(const invocation& call, std::initializer_list<const char*> flags,
                 std::span<const std::filesystem::path> implied_inputs)
    : style_(call.prints) {
  for (const char* flag : flags)
    if (std::optional<std::filesystem::path> file = output_file(call, flag, implied_inputs))
      files_.emplace_back(flag, std::move(*file));
  report_ = output_file(call, "report", implied_inputs);
}

status outputs::deliver(const protocol::answer& result) const {
  for (const auto& [flag, file] : files_)
    if (const auto text = result.files.find(flag); text != result.files.end())
      write_text(file, text->second());
  if (report_)
    write_text(*report_, render::as_html(result.shown));
  for (const std::string& complaint : result.complaints)
    complain(complaint);
  print(style_ == style::json ? render::as_json(result.shown) : render::as_text(result.shown));
  return conclude(result.ends_in);
}

protocol::request request_of(const invocation& call) {
  const bool has_report = call.given.find("report") != nullptr;
  std::vector<std::string> processes;
  if (const setting* names = call.given.find("process"))
    processes = split(names->text, "\n");
  return {.given = call.given,
          .options = check_options_of(call.given),
          .wanted = {.prose = call.prints == style::text || has_report,
                     .data = call.prints == style::json,
                     .review = has_report,
                     .processes = std::move(processes)},
          .limits = call.limits};
}

chosen_protocol::chosen_protocol(const invocation& call) : shipped_(*call.about) {
  if (const setting* file = call.given.find("model"))
    edited_ = std::make_unique<custom::edited_protocol>(shipped_, file->path());
  else if (const setting* constants = call.given.find("set"))
    constants->refuse("this sets a constant of your own model, and none is given; a protocol has its flags");
}

} // namespace tdmacheck::cli

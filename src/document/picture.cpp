#include "document/picture.hpp"

namespace tdmacheck::document {

path& path::jump_to(point to) {
  segments.push_back({.kind = segment::form::jump, .to = to});
  return *this;
}

path& path::line_to(point to) {
  segments.push_back({.kind = segment::form::line, .to = to});
  return *this;
}

path& path::curve_to(point first_control, point second_control, point to) {
  segments.push_back({.kind = segment::form::curve,
                      .to = to,
                      .first_control = first_control,
                      .second_control = second_control});
  return *this;
}

path& path::close() {
  segments.push_back({.kind = segment::form::close});
  return *this;
}

legend_entry line_entry(const pen& drawn_with, std::string meaning) {
  constexpr double middle = legend_entry::height / 2;
  return {.sample = {path().jump_to({0, middle}).line_to({legend_entry::width - 1, middle}), drawn_with},
          .meaning = std::move(meaning)};
}

} // namespace tdmacheck::document

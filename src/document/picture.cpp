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

} // namespace tdmacheck::document

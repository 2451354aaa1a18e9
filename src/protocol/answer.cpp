#include "protocol/answer.hpp"

namespace tdmacheck::protocol {

status status_of(verdict answer) {
  switch (answer) {
  case verdict::safe: return status::yes;
  case verdict::unsafe: return status::no;
  default: return status::unknown;
  }
}

document::tone tone_of(verdict answer) {
  switch (answer) {
  case verdict::safe: return document::tone::good;
  case verdict::unsafe: return document::tone::bad;
  default: return document::tone::undecided;
  }
}

} // namespace tdmacheck::protocol

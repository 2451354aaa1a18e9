#include "replay/trace_document.hpp"

#include "support/files.hpp"
#include "support/input_error.hpp"

#include <nlohmann/json.hpp>

namespace tdmacheck::replay {
namespace {

using nlohmann::json;

/// A trace spells out its topology or its model, so it can be larger than any other input.
constexpr std::uint64_t max_trace_bytes = std::uint64_t{4} << 30U;
constexpr int max_nesting = 100;

/// Copying and printing a value recurse. The parser's own depth callback takes quadratic time.
void check_nesting(std::string_view text, const std::filesystem::path& file) {
  bool quoted = false;
  int depth = 0;
  for (std::size_t k = 0; k < text.size(); ++k) {
    const char letter = text[k];
    if (letter == '"') {
      quoted = !quoted;
    } else if (quoted) {
      if (letter == '\\')
        ++k;
    } else if (letter == ']' || letter == '}') {
      depth = std::max(depth - 1, 0);
    } else if ((letter == '[' || letter == '{') && ++depth > max_nesting) {
      throw input_error("{}: the JSON nests deeper than the limit of {} levels", file.string(), max_nesting);
    }
  }
}

} // namespace

std::int64_t integer_at(const json& object, const char* key, std::string_view where) {
  const auto found = object.find(key);
  if (found == object.end() || !found->is_number_integer() ||
      (found->is_number_unsigned() && found->get<std::uint64_t>() > INT64_MAX))
    throw input_error("{}: \"{}\" must be an integer of at most 64 bits", where, key);
  return found->get<std::int64_t>();
}

json read_trace_document(const std::filesystem::path& file) try {
  const std::string text = read_text(file, max_trace_bytes);
  check_nesting(text, file);
  json document = json::parse(text);
  const std::int64_t format = integer_at(document, "format", file.string());
  if (format < trace_format || format > extended_trace_format)
    throw input_error("{}: the trace has format {}, and this version reads up to format {}", file.string(),
                      format, extended_trace_format);
  return document;
} catch (const json::exception& error) {
  throw input_error("{}: this is not JSON: {}", file.string(), error.what());
}

} // namespace tdmacheck::replay

#include "study/sweep/records.hpp"

#include "support/files.hpp"
#include "support/input_error.hpp"
#include "support/table.hpp"

#include <cstring>

namespace tdmacheck::sweep {
namespace {

constexpr int end_of_file = std::char_traits<char>::eof();
constexpr std::size_t most_bytes = std::size_t{1} << 20U;
/// All that a spreadsheet writes for an empty row, and the mark with which DOS ends a file.
constexpr std::string_view no_content = " \t,;|\"\x1A";

} // namespace

records::records(std::filesystem::path file) : file_(std::move(file)), in_(file_, std::ios::binary) {
  in_.peek(); // A folder opens, and fails only when it is read.
  if (in_.fail())
    throw input_error("{}: cannot read the file: {}", file_name(), std::strerror(errno));
}

std::string records::where() const { return fmt::format("{}:{}", file_name(), line_); }

void records::append_line() {
  std::streambuf& bytes = *in_.rdbuf();
  ++line_;
  int letter = bytes.sbumpc();
  while (letter != end_of_file && letter != '\n' && letter != '\r' && text_.size() <= most_bytes) {
    text_.push_back(static_cast<char>(letter));
    letter = bytes.sbumpc();
  }
  if (text_.size() > most_bytes)
    throw input_error("{}: the row is longer than the limit of 1 MiB", where());
  if (letter == '\r' && bytes.sgetc() == '\n')
    bytes.sbumpc();
  if (line_ == 1 && text_.starts_with(byte_order_mark))
    text_.erase(0, byte_order_mark.size());
  unterminated_ = letter == end_of_file;
}

bool records::advance() {
  text_.clear();
  bool in_quotes = false;
  while (in_.rdbuf()->sgetc() != end_of_file) {
    const std::size_t start = text_.size();
    append_line();
    in_quotes = ends_in_quotes(std::string_view(text_).substr(start), in_quotes);
    if (in_quotes)
      text_.push_back('\n');
    else if (text_.find_first_not_of(no_content) == std::string::npos)
      text_.clear();
    else
      break;
  }
  return !text_.empty();
}

} // namespace tdmacheck::sweep

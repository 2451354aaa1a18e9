#include "support/files.hpp"

#include "support/input_error.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

namespace tdmacheck {
namespace fs = std::filesystem;
namespace {

using stream = std::unique_ptr<std::FILE, decltype([](std::FILE* open) { std::fclose(open); })>;

} // namespace

std::string read_text(const fs::path& file, std::uint64_t most_bytes) {
  const stream in(std::fopen(file.c_str(), "rb"));
  std::string text;
  std::array<char, 65536> block{};
  while (in) {
    const std::size_t count = std::fread(block.data(), 1, block.size(), in.get());
    if (count == 0)
      break;
    text.append(block.data(), count);
    if (text.size() > most_bytes)
      throw input_error("{}: the file is larger than the limit of {} MiB", file.string(), most_bytes >> 20U);
    if (std::memchr(block.data(), 0, count) != nullptr) // It is refused below, however much more there is.
      break;
  }
  if (!in || std::ferror(in.get()) != 0)
    throw input_error("{}: cannot read the file: {}", file.string(), std::strerror(errno));
  if (text.find('\0') != std::string::npos || boost::locale::conv::utf_to_utf<char>(text) != text)
    throw input_error("{}: the file is not UTF-8 text; save it with the encoding UTF-8", file.string());
  if (text.starts_with(byte_order_mark))
    text.erase(0, byte_order_mark.size());
  boost::replace_all(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
}

} // namespace tdmacheck

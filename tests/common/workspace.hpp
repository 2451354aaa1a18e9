#pragma once

#include <filesystem>
#include <string>

namespace tdmacheck::test {

struct finished {
  int status;
  std::string out;
  std::string err;

  /// Whether either stream has `text`.
  [[nodiscard]] bool says(const std::string& text) const {
    return (out + err).find(text) != std::string::npos;
  }
};

/// A temporary folder in which commands run, with `tdmacheck` on the path and the repository at $ROOT.
class workspace {
public:
  workspace();
  workspace(const workspace&) = delete;
  ~workspace();

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ / name; }
  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& content) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  finished shell(const std::string& command) const;
  finished run(const std::string& arguments) const { return shell("tdmacheck " + arguments); }

private:
  std::filesystem::path folder_;
};

/// A file of the repository.
std::string shipped(const std::string& name);
/// `text` with the first `from`, which must be there, replaced.
std::string edited(std::string text, const std::string& from, const std::string& to);

} // namespace tdmacheck::test

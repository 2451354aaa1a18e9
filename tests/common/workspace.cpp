#include "common/workspace.hpp"

#include <sys/wait.h>

#include <fstream>
#include <sstream>

namespace tdmacheck::test {
namespace {

std::string content_of(const std::string& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

} // namespace

workspace::workspace() {
  std::string pattern = std::filesystem::temp_directory_path() / "tdmacheck-test-XXXXXX";
  folder_ = mkdtemp(pattern.data());
}

workspace::~workspace() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string workspace::write(const std::string& name, const std::string& content) const {
  std::filesystem::create_directories((folder_ / name).parent_path());
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

std::string workspace::read(const std::string& name) const { return content_of(path(name)); }

finished workspace::shell(const std::string& command) const {
  write(".command", "export PATH='" TDMACHECK_BUILD "':$PATH ROOT='" TDMACHECK_ROOT "'\n" + command + "\n");
  const int status =
      std::system(("cd '" + folder_.string() + "' && bash .command >.out 2>.err </dev/null").c_str());
  return {WEXITSTATUS(status), read(".out"), read(".err")};
}

std::string shipped(const std::string& name) { return content_of(TDMACHECK_ROOT "/" + name); }

std::string edited(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

} // namespace tdmacheck::test

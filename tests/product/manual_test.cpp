#include "common/workspace.hpp"
#include "support/text.hpp"

#include <doctest/doctest.h>

#include <optional>
#include <sstream>

using namespace tdmacheck;

namespace {

std::vector<std::filesystem::path> pages() {
  std::vector<std::filesystem::path> all{"README.md", "proofs/README.md"};
  for (const auto& entry : std::filesystem::directory_iterator(TDMACHECK_ROOT "/docs"))
    all.push_back("docs" / entry.path().filename());
  return all;
}

} // namespace

// Each line of an `sh` block exits 0 unless it ends in "# exits N", and a `text` block right after it is part
// of what it prints. Commands that build or measure stand in `bash` blocks.
TEST_CASE("the manual's commands run, and print what it shows") {
  int commands = 0;
  int lines_compared = 0;
  for (const std::filesystem::path& page : pages()) {
    const test::workspace w;
    w.shell("cp -r $ROOT/models $ROOT/proofs . && ln -s $ROOT/scripts .");
    std::istringstream lines(test::shipped(page));
    std::string block;
    // Of the command just above, if there is one.
    std::optional<std::string> printed;
    for (std::string line; std::getline(lines, line);) {
      INFO(page.string(), ": ", line);
      if (line.starts_with("```")) {
        block = line.substr(3);
      } else if (block == "sh") {
        const test::finished done = w.shell(line);
        INFO(done.err);
        CHECK(done.status == (line.find("# exits ") != std::string::npos ? line.back() - '0' : 0));
        printed = done.out;
        ++commands;
      } else if (block == "text" && printed) {
        CHECK(printed->find(line) != std::string::npos);
        ++lines_compared;
      } else if (block.empty() && !line.empty()) {
        printed.reset();
      }
    }
  }
  CHECK(commands > 20);
  CHECK(lines_compared > 5);
}

TEST_CASE("the manual's links lead somewhere, and it names every flag") {
  std::string manual;
  for (const std::filesystem::path& page : pages()) {
    const std::string text = test::shipped(page);
    manual += text;
    for (std::size_t k = text.find("]("); k != std::string::npos; k = text.find("](", k + 1)) {
      const std::string target = text.substr(k + 2, text.find_first_of("#)", k) - k - 2);
      CHECK_MESSAGE(std::filesystem::exists(TDMACHECK_ROOT / page.parent_path() / target), target);
    }
  }
  const test::workspace w;
  for (const std::string& command :
       split("check sweep merge solve risk constraints prove verify export replay", " ")) {
    const std::string help = w.run(command + " --help").out;
    CHECK(help.find("Examples:\n  tdmacheck " + command) != std::string::npos);
    for (const std::string& word : split(help, " ,\n"))
      if (word.starts_with("--"))
        CHECK_MESSAGE(manual.find(word.substr(0, word.find_first_of(".:;')"))) != std::string::npos, word);
  }
}

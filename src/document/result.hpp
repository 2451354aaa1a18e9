#pragma once

#include "document/picture.hpp"

#include <nlohmann/json_fwd.hpp>

#include <memory>
#include <variant>

/// A command's result as data. It knows no protocol and no output format, and all its strings are plain text.
namespace tdmacheck::document {

/// A tree of named numbers, truth values, texts and lists.
using value = nlohmann::ordered_json;

enum class tone : std::uint8_t { good, bad, undecided };

enum class audience : std::uint8_t {
  everyone,
  reviewer, ///< who goes through the result in depth
  user,     ///< who runs the command; a reviewer gets the same in another form
};

struct fact {
  std::string name;
  std::string text;
  audience shown_to = audience::everyone;
};

/// Sentences, or the entries of an outline.
struct passage {
  struct line {
    /// It belongs to the nearest earlier line of less depth.
    int depth = 0;
    std::string text{};
  };
  std::vector<line> lines{};

  passage& add(std::string text, int depth = 0);
  passage& add_all(const std::vector<std::string>& texts, int depth = 0);
};

struct table {
  struct cell {
    cell(std::string content) : text(std::move(content)) {}
    cell(const char* content) : text(content) {}
    cell(std::string content, tone colouring, std::string remark)
        : text(std::move(content)), shade(colouring), note(std::move(remark)) {}

    std::string text;
    std::optional<tone> shade{};
    /// More about it, for whoever points at it.
    std::string note{};
  };
  struct column {
    std::string title{};
    /// In letters, where columns are lined up by hand. Longer cells widen it.
    std::size_t least_width = 0;
    bool holds_numbers = false;
  };

  /// If no column has a title, there is no row of titles.
  std::vector<column> columns{};
  std::vector<std::vector<cell>> rows{};
  /// None, or for each row what it is about in the result's graph: a node, or the two ends of a link.
  std::vector<std::vector<std::uint32_t>> subjects{};
};

/// Begins a part of the result that a reviewer may look for.
struct heading {
  std::string title;
};

struct sequence_chart;

struct block {
  std::variant<passage, table, heading, picture, std::shared_ptr<const sequence_chart>> content;
  audience shown_to = audience::everyone;
  /// It goes on from the block before it, or from the facts, without a gap.
  bool continues = false;
};

/// Which parts of a result anybody is going to read. Those that cost much are made only if asked for.
struct demand {
  bool prose = true;
  bool data = true;
  /// Pictures, and whatever else is for a reviewer.
  bool review = true;
  /// Of a model's run, only the steps of these processes. If there are none, all steps.
  std::vector<std::string> processes{};
};

class result {
public:
  explicit result(std::string made_by, demand asked_for = {});
  result(result&&) noexcept;
  result& operator=(result&&) noexcept;
  ~result();

  /// Such as "solve guard".
  std::string command;
  demand wanted;
  tone mood = tone::undecided;
  /// The answer in one sentence. A result that is a list of answers has none.
  std::string headline;
  /// The body has it for a user, such as after a long listing.
  bool headline_is_in_body = false;
  std::vector<fact> facts;
  std::vector<block> body;
  /// For a reviewer, after all else.
  std::vector<block> appendix;
  /// All that the result depends on, so that two runs can be told apart by its digest.
  std::string inputs;

  /// The result for programs, by name.
  value& data() { return *data_; }
  [[nodiscard]] const value& data() const { return *data_; }

  void add_fact(std::string name, std::string text, audience shown_to = audience::everyone);
  void add(passage text, audience shown_to = audience::everyone);
  void add(table cells, audience shown_to = audience::everyone);
  void add(picture drawn);
  void add(sequence_chart drawn);
  void add_heading(std::string title);
  void add_sentence(std::string text, audience shown_to = audience::everyone);
  void add_appendix(std::string title, std::string caption, table cells);
  /// Adds a block without a gap before it.
  void continue_with(passage text);
  void continue_with(table cells);

private:
  std::unique_ptr<value> data_;
};

} // namespace tdmacheck::document

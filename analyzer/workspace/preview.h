// A quick answer for one edited file, until the whole project has been analysed again. The edited lines are judged with
// the file alone, whose functions are taken to serve as they did before. The other lines keep their findings.
#pragma once

#include "workspace/analysis.h"

namespace stallcheck::workspace {

// What the last whole analysis said of the project.
struct Snapshot {
  std::vector<Program::File> files;  // by path
  std::shared_ptr<const modules::Layout> layout;
  std::map<std::string, std::vector<uint32_t>> servingFunctions;
  std::vector<report::Finding> findings;
  Names hidden;  // the fingerprints that the baseline or --since left out
};

class Preview {
 public:
  // Applies the project's levels and ignore comments.
  using Judge = std::function<report::Report(const Analysis&)>;

  Preview(const Snapshot& snapshot, const Program::File& before, std::shared_ptr<const source::Text> text,
          EngineOptions options, const Judge& judge);

  [[nodiscard]] const std::vector<report::Finding>& findings() const { return findings_; }
  [[nodiscard]] const std::vector<Problem>& problems() const { return problems_; }
  // Empty for a line that was not edited, of which the whole project has more to say, and for one with no code.
  [[nodiscard]] std::optional<report::Why> why(uint32_t line) const;

 private:
  // Whole lines. What follows them has only moved.
  struct Change {
    uint32_t begin = 0;
    uint32_t oldEnd = 0;
    uint32_t newEnd = 0;

    [[nodiscard]] bool replaces(uint32_t offset) const { return begin <= offset && offset < oldEnd; }
    [[nodiscard]] bool brings(uint32_t offset) const { return begin <= offset && offset < newEnd; }
    [[nodiscard]] uint32_t moved(uint32_t offset) const {
      return offset < oldEnd ? std::min(offset, newEnd) : offset - oldEnd + newEnd;
    }
  };

  static Change changeBetween(std::string_view before, std::string_view after);
  void move(report::Place& place) const;

  std::string name_;
  std::shared_ptr<const source::Text> text_;
  Change change_;
  std::optional<Analysis> analysis_;
  std::vector<report::Finding> findings_;
  std::vector<Problem> problems_;
};

}  // namespace stallcheck::workspace

// One block of a text report: marked source lines in a frame, with remarks below them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/report.h"
#include "report/terminal.h"

namespace stallcheck::report {

class Excerpt {
 public:
  // Labels may lie in other files. An empty `subject` span is shown without a mark.
  Excerpt(const Terminal& terminal, Ink ink, const Place& subject, const std::vector<Step>& labels);

  // Nothing is added for an empty `text`.
  void remark(std::string_view topic, std::string_view text);
  // A long path loses its middle unless `whole` is set.
  void path(const std::optional<Entry>& entry, const std::vector<Step>& trace, bool whole);
  void steps(std::string_view topic, const std::vector<Step>& steps);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  struct Mark {
    const Place* place;
    std::string_view label;
    bool primary;
  };

  void showFile(std::string_view arrow, std::vector<Mark> marks);
  void showLine(const std::vector<Mark>& marks);
  void addRow(std::string_view number, std::string_view content);
  void addRemark(std::string_view topic, const std::vector<std::string>& lines);

  const Terminal& terminal_;
  Ink ink_;
  size_t gutter_ = 0;
  std::string text_;
};

}  // namespace stallcheck::report

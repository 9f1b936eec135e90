#include "report/why.h"

#include "report/excerpt.h"

namespace stallcheck::report {

std::string renderWhy(const Why& why, const Terminal& terminal) {
  Excerpt excerpt(terminal, Ink::Note, why.line, {});
  excerpt.path(why.entry, why.trace, true);
  excerpt.steps("calls", why.calls);
  excerpt.steps("size", why.sizes);
  for (const Finding& finding : why.findings) {
    excerpt.remark(nameOf(finding.severity), finding.rule + ": " + finding.message);
    excerpt.remark("lowered", finding.lowered);
  }
  return terminal.paint(Ink::Bold, printable(why.when)) + '\n' + excerpt.text();
}

}  // namespace stallcheck::report

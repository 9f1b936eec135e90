#pragma once

#include <string>

#include "report/report.h"

namespace stallcheck::lsp {

struct Insertion {
  source::Position at;
  std::string text;
};

// The ignore comment that silences `finding` and leaves the meaning of the code as it is.
Insertion ignoreComment(const report::Finding& finding);

}  // namespace stallcheck::lsp

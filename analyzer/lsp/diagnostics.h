// Findings in the protocol's terms.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "lsp/projects.h"

namespace stallcheck::lsp {

nlohmann::json rangeOf(source::Position begin, source::Position end);

class Diagnostics {
 public:
  // `related` says whether the client shows related information. If not, the trace goes into the message.
  Diagnostics(const Projects& projects, bool related) : projects_(projects), related_(related) {}

  [[nodiscard]] nlohmann::json of(const Project& project, const report::Finding& finding) const;
  // The parameters of textDocument/publishDiagnostics.
  [[nodiscard]] nlohmann::json publication(const std::string& uri, const FileResult& file) const;

 private:
  const Projects& projects_;
  bool related_;
};

}  // namespace stallcheck::lsp

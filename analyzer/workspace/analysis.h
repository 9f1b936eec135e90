// One run of the engine over one program, with its answers turned into lines and columns.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "engine/engine.h"
#include "modules/resolver.h"
#include "report/report.h"
#include "workspace/demand.h"

namespace stallcheck::workspace {

class Analysis {
 public:
  Analysis(Program program, const modules::Layout& layout, const Completion& complete, EngineOptions options);

  [[nodiscard]] const Program& program() const { return program_; }
  // The findings in focus at the engine's own levels, and the problems of every file.
  [[nodiscard]] report::Report report() const;
  [[nodiscard]] std::vector<report::UnreachedFolder> unreached(
      const std::function<bool(const std::string&)>& isWanted) const;
  [[nodiscard]] std::optional<report::Why> why(const std::string& name, uint32_t line) const;
  // By file: where the functions that serve begin.
  [[nodiscard]] std::map<std::string, std::vector<uint32_t>> servingFunctions() const;
  [[nodiscard]] bool hasNoFunction(const std::string& name) const;
  // The files that it imports, itself or through files with no function, such as an index of re-exports.
  [[nodiscard]] std::vector<std::string> importedBy(const std::string& name) const;

 private:
  // ir::kNone when it is not among the files.
  [[nodiscard]] uint32_t fileNamed(const std::string& name) const;
  [[nodiscard]] report::Place placeOf(const Location& location) const;
  [[nodiscard]] std::vector<report::Step> stepsOf(const std::vector<Step>& steps) const;
  [[nodiscard]] report::Entry entryOf(const EntryPoint& entry) const;
  [[nodiscard]] report::Finding findingOf(const Finding& finding) const;
  [[nodiscard]] report::Route routeOf(const RouteCost& cost) const;
  // The id of each cause that several findings share, by its file and span.
  using Groups = std::map<std::tuple<uint32_t, uint32_t, uint32_t>, std::string>;
  [[nodiscard]] Groups groups() const;
  [[nodiscard]] std::vector<report::Finding> findings() const;
  [[nodiscard]] std::vector<Problem> problems() const;

  Program program_;
  std::vector<std::string> paths_;
  std::vector<ir::Unit> units_;
  modules::Resolver resolver_;
  ImportTable imports_;
  ir::ImportResolver resolve_;
  std::optional<Engine> engine_;
};

}  // namespace stallcheck::workspace

// The tables that queries name, and how many rows each is expected to hold, by who adds them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/size.h"

namespace stallcheck::analysis {

struct Table {
  // In rising order of the rows that they bring.
  enum class Writer : uint8_t { Unseen, Seeds, Counted, Handlers, Bulk, Jobs, Declared };

  std::string name;
  Writer writer = Writer::Unseen;
  double rows = 0;
};

class Tables {
 public:
  using Declared = std::vector<std::pair<std::string, double>>;

  Tables(const Code& code, const Contexts& contexts, std::span<const Fact> facts, const Declared& declared);

  // The table or model that a chain of calls works on, as the code spells it; or "".
  [[nodiscard]] std::string nameAt(NodeId call) const;
  // One for all spellings of a name: `public.order_lines` and `OrderLine` are one table.
  [[nodiscard]] Table find(std::string_view name) const;
  // Of a table that nobody is seen to write.
  [[nodiscard]] double unseenRows() const;

 private:
  void addWriter(NodeId site, const std::string& name, bool isBulk, std::span<const Fact> facts);
  [[nodiscard]] std::optional<double> mostRowsAt(NodeId insert, std::span<const Fact> facts) const;
  [[nodiscard]] std::string nameOfArgument(NodeId argument, int depth = 0) const;
  [[nodiscard]] std::string nameOfHolder(NodeId holder) const;

  const Code& code_;
  const Program& program_;
  const Contexts& contexts_;
  std::map<std::string, Table> tables_;
};

// "handlers add to `orders` one row at a time"
std::string describeWriter(const Table& table);

}  // namespace stallcheck::analysis

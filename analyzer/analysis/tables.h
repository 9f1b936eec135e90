// The tables that queries name, and how many rows each is expected to hold, by who adds them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/size.h"
#include "analysis/table_definitions.h"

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

  Tables(const Code& code, const Contexts& contexts, std::span<const Fact> facts, const Declared& declared,
         std::vector<TableDefinition> definitions);

  // The table or model that a chain of calls works on, as the code spells it; or "".
  [[nodiscard]] std::string nameAt(NodeId call) const;
  // One for all spellings of a name: `public.order_lines` and `OrderLine` are one table.
  [[nodiscard]] Table find(std::string_view name) const;
  // What equality tests on these columns select, as far as the schema says.
  enum class Pick : uint8_t { Unknown, Most, Children, OneRow };
  [[nodiscard]] Pick pick(std::string_view table, const std::set<std::string>& columns) const;
  // The table whose rows a field of this table's rows lists; or "".
  [[nodiscard]] std::string_view childrenIn(std::string_view table, std::string_view field) const;
  // Whether rows of this table have few children each: it has a parent itself, and few tables refer to it.
  [[nodiscard]] bool isNarrowParent(std::string_view table) const;
  // Of a table that nobody is seen to write.
  [[nodiscard]] double unseenRows() const;

 private:
  void define(std::vector<TableDefinition> definitions);
  [[nodiscard]] std::string keyOf(std::string_view name) const;
  void addWriter(NodeId site, const std::string& name, bool isBulk, std::span<const Fact> facts);
  [[nodiscard]] std::optional<double> mostRowsAt(NodeId insert, std::span<const Fact> facts) const;
  [[nodiscard]] std::string nameOfArgument(NodeId argument, int depth = 0) const;
  [[nodiscard]] std::string nameOfHolder(NodeId holder) const;

  const Code& code_;
  const Program& program_;
  const Contexts& contexts_;
  std::map<std::string, Table> tables_;
  std::map<std::string, std::string> aliases_;
  std::map<std::string, TableDefinition> definitions_;
  std::map<std::string, std::set<std::string>> referrers_;
};

// "handlers add to `orders` one row at a time"
std::string describeWriter(const Table& table);

}  // namespace stallcheck::analysis

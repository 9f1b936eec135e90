#include "analysis/table_definitions.h"

#include "habits/habits.h"

namespace stallcheck::analysis {
namespace {

bool isListed(std::string_view name, std::string_view list) { return habits::list(list).contains(name); }

class DefinitionReader {
 public:
  explicit DefinitionReader(const Code& code) : program_(code.program), values_(code.values) {}

  std::vector<TableDefinition> run() {
    std::map<VariableId, std::vector<NodeId>> decorations;
    for (const NodeId node : program_.all(Kind::Decorate)) {
      const NodeId type = Decorate(program_, node).target;
      if (program_.is(type, Kind::Variable)) decorations[program_[type].variable()].push_back(node);
    }
    for (const auto& [type, nodes] : decorations) readEntity(nodes);
    for (const NodeId node : program_.all(Kind::Call)) {
      const CallSite call(program_, node);
      if (call.argument(1) == kNone || !isListed(program_.lastName(node), "schema.table-definers")) continue;
      if (const std::optional<std::string> name = values_.text(call.argument(0))) readTable(node, *name);
    }
    return std::move(tables_);
  }

 private:
  [[nodiscard]] bool isSet(NodeId options, std::string_view name) const {
    const NodeId value = values_.property(options, name);
    return program_.is(value, Kind::Boolean) && program_[value].value != 0;
  }

  // The columns that texts and members name anywhere in an expression, as in `["a", "b"]` or `{ columns: [t.a, t.b] }`.
  void addColumns(NodeId node, std::set<std::string>& columns) const {
    if (program_.is(node, Kind::String) || program_.is(node, Kind::Member)) {
      columns.insert(columnKey(program_.textOf(node)));
    } else if (program_.is(node, Kind::Array)) {
      for (const NodeId item : program_.children(node)) addColumns(item, columns);
    } else if (program_.is(node, Kind::Object)) {
      for (const char* option : {"columns", "properties"}) addColumns(values_.property(node, option), columns);
    }
  }

  // The table that `() => User`, `() => users.id` or `"users.id"` names.
  [[nodiscard]] std::string tableNamedBy(NodeId node) const {
    if (const NodeId entity = values_.property(node, "entity"); entity != kNone) node = entity;
    if (const std::optional<std::string> text = values_.text(node)) return text->substr(0, text->find('.'));
    if (!program_.is(node, Kind::Function) || program_.returns(program_[node].defined()).empty()) return "";
    const NodeId result = program_.unwrap(program_.returns(program_[node].defined())[0]);
    const bool isColumn = program_.is(result, Kind::Member) && values_.functions(result).empty() &&
                          !program_.is(values_.resolve(result), Kind::Class);
    return std::string(program_.lastName(isColumn ? Member(program_, result).object : result));
  }

  void readEntity(std::span<const NodeId> decorations) {
    const auto marksRecord = [&](NodeId node) {
      return program_[node].name() == kNone &&
             isListed(program_.lastName(Decorate(program_, node).decorator), "record-decorators");
    };
    if (std::ranges::none_of(decorations, marksRecord)) return;
    TableDefinition table;
    std::set<std::string> primary;
    for (const NodeId node : decorations) {
      const Decorate decoration(program_, node);
      const std::string_view name = program_.lastName(decoration.decorator);
      const NodeId call = program_.is(decoration.decorator, Kind::Call) ? decoration.decorator : kNone;
      const NodeId first = call == kNone ? kNone : CallSite(program_, call).argument(0);
      const NodeId last = call == kNone ? kNone : values_.resolve(program_.children(call).last());
      const bool isUnique = isListed(name, "schema.unique-decorators") || isSet(last, "unique");
      if (program_[node].name() == kNone) {
        if (marksRecord(node)) addNames(decoration.target, first, table);
        if (!isUnique || call == kNone) continue;
        const NodeId second = CallSite(program_, call).argument(1);
        addColumns(program_.is(second, Kind::Array) ? second : first, table.keys.emplace_back());
        continue;
      }
      const std::string column = columnKey(program_.textOf(node));
      if (isUnique) table.keys.push_back({column});
      if (isListed(name, "schema.primary-decorators") || isSet(last, "primary") || isSet(last, "primaryKey"))
        primary.insert(column);
      if (isListed(name, "schema.flag-types") || values_.property(last, "enum") != kNone ||
          isListed(values_.text(values_.property(last, "type")).value_or(values_.text(first).value_or("")),
                   "schema.flag-types"))
        table.flags.insert(column);
      if (isListed(name, "schema.parent-decorators"))
        table.parents[column] = table.parents[column + "id"] = tableNamedBy(first);
      if (isListed(name, "schema.children-decorators")) table.children[column] = tableNamedBy(first);
    }
    table.keys.push_back(std::move(primary));
    tables_.push_back(std::move(table));
  }

  void addNames(NodeId type, NodeId options, TableDefinition& table) const {
    table.names.emplace_back(program_.lastName(type));
    for (const NodeId node : {options, values_.property(options, "name"), values_.property(options, "tableName")}) {
      if (std::optional<std::string> name = values_.text(node)) table.names.push_back(std::move(*name));
    }
  }

  // A chain such as `t.string("email").unique()`, `unique().on(t.a, t.b)` or `t.primary(["a", "b"])`.
  void readChain(NodeId end, std::string_view property, TableDefinition& table) const {
    NodeId start = end;
    std::set<std::string> columns;
    std::string parent;
    bool isKey = false;
    for (NodeId link = end; program_.is(link, Kind::Call); link = CallSite(program_, link).object) {
      const std::string_view name = program_.lastName(start = link);
      const NodeId first = CallSite(program_, link).argument(0);
      isKey |= isListed(name, "schema.key-methods");
      if (parent.empty() && isListed(name, "schema.parent-methods")) parent = tableNamedBy(first);
      if (name != "on") continue;
      for (const NodeId argument : Call(program_, link).arguments) addColumns(argument, columns);
    }
    if (!property.empty()) columns = {columnKey(property)};
    if (columns.empty()) addColumns(CallSite(program_, start).argument(0), columns);
    if (isListed(program_.lastName(start), "schema.flag-types")) table.flags.insert(columns.begin(), columns.end());
    if (!parent.empty() && columns.size() == 1) table.parents[*columns.begin()] = parent;
    if (isKey) table.keys.push_back(std::move(columns));
  }

  void readTable(NodeId call, const std::string& name) {
    TableDefinition table{.names = {name}};
    if (const NodeId user = program_.consumer(call); program_.is(user, Kind::Assign))
      table.names.emplace_back(program_.lastName(Assign(program_, user).target));
    const NodeId columns = CallSite(program_, call).argument(1);
    for (NodeId node = columns; node < program_[call].after;) {
      if (!program_.is(node, Kind::Call)) {
        ++node;
        continue;
      }
      const NodeId holder = program_[node].parent;
      const bool isColumn = program_.is(holder, Kind::Property) && program_[holder].parent == columns;
      readChain(node, isColumn ? program_.textOf(holder) : "", table);
      node = program_[node].after;
    }
    tables_.push_back(std::move(table));
  }

  const Program& program_;
  const link::Values& values_;
  std::vector<TableDefinition> tables_;
};

}  // namespace

std::string columnKey(std::string_view name) { return habits::joinWords(name.substr(name.rfind('.') + 1), ""); }

std::vector<TableDefinition> findTableDefinitions(const Code& code) { return DefinitionReader(code).run(); }

}  // namespace stallcheck::analysis

#include "analysis/tables.h"

#include <fmt/core.h>

#include <cctype>

#include "analysis/query_text.h"
#include "habits/habits.h"

namespace stallcheck::analysis {
namespace {

constexpr int kMaxIndirections = 4;
// Where the writers of so many tables are seen, a name with none is a view or a subquery, and no other program's table.
constexpr size_t kOwnSchemaTables = 8;
// A table that this share of all tables refers to is a tenant or an owner.
constexpr double kTenantShare = 0.1;
constexpr size_t kLeastTenantReferrers = 4;
constexpr uint32_t kNearbyNodes = 400;

std::string stemOf(std::string_view name) {
  std::string key = columnKey(name);
  // Models are named in the singular and tables in the plural, so both lose their ending.
  if (key.ends_with("ies")) key.replace(key.size() - 3, 3, "y");
  while (key.size() > 2 && (key.ends_with('s') || key.ends_with('e'))) key.pop_back();
  return key;
}

std::string withoutHolderWords(std::string_view name) {
  std::vector<std::string> words = habits::wordsOf(name);
  const size_t count = words.size();
  while (!words.empty() && hasWord(words.back(), "query.holder")) words.pop_back();
  if (words.size() == count) return std::string(name);
  std::string rest;
  for (const std::string& word : words) rest += (rest.empty() ? "" : "_") + word;
  return rest;
}

}  // namespace

Tables::Tables(const Code& code, const Contexts& contexts, std::span<const Fact> facts, const Declared& declared,
               std::vector<TableDefinition> definitions)
    : code_(code), program_(code.program), contexts_(contexts) {
  define(std::move(definitions));
  tsl::robin_map<Name, bool> inserts;
  for (NodeId node{0}; node < program_.nodeCount(); ++node) {
    if (program_.is(node, Kind::String)) {
      const std::string_view text = program_.textOf(node);
      if (text.find("INSERT ") == std::string_view::npos && text.find("insert into") == std::string_view::npos)
        continue;
      const NodeId whole = program_.is(program_[node].parent, Kind::Template) ? program_[node].parent : node;
      // A migration holds many statements.
      const std::string script = textWithGaps(code.values, whole);
      for (size_t start = 0, end = 0; start < script.size(); start = end + 1) {
        end = std::min(script.find(';', start), script.size());
        const std::string_view sql = std::string_view(script).substr(start, end - start);
        addWriter(node, tableAfter(sql, "into"), hasWord(sql, "query.bulk-sql"), facts);
      }
    } else if (!CallSite(program_, node).method().empty()) {
      const std::string_view method = program_.textOf(CallSite(program_, node).callee);
      const auto [known, isNew] = inserts.try_emplace(program_[CallSite(program_, node).callee].name());
      if (isNew)
        known.value() = hasWord(method, "query.insert") && !habits::list("schema.table-definers").contains(method);
      // A project's own method is looked into instead.
      const auto isOwn = [&](EdgeId edge) { return code.graph[edge].passesArguments && !code.graph[edge].guessed; };
      if (known->second && std::ranges::none_of(code.graph.at(node), isOwn))
        addWriter(node, nameAt(node), hasWord(method, "query.bulk"), facts);
    }
  }
  for (const auto& [name, rows] : declared) tables_[keyOf(name)] = {name, Table::Writer::Declared, rows};
}

std::string Tables::keyOf(std::string_view name) const {
  const std::string stem = stemOf(name);
  const auto alias = aliases_.find(stem);
  return alias == aliases_.end() ? stem : alias->second;
}

// Several migrations may each define a part of one table.
void Tables::define(std::vector<TableDefinition> definitions) {
  for (const TableDefinition& table : definitions) {
    for (const std::string& name : std::span(table.names).subspan(1)) aliases_[stemOf(name)] = stemOf(table.names[0]);
  }
  for (TableDefinition& table : definitions) {
    const std::string key = keyOf(table.names[0]);
    for (const auto& [column, parent] : table.parents) referrers_[keyOf(parent)].insert(key);
    TableDefinition& whole = definitions_[key];
    std::ranges::copy_if(table.keys, std::back_inserter(whole.keys),
                         [](const auto& columns) { return !columns.empty(); });
    whole.parents.merge(table.parents);
    whole.children.merge(table.children);
    whole.flags.merge(table.flags);
  }
}

bool Tables::isNarrowParent(std::string_view table) const {
  const std::string key = keyOf(table);
  const auto definition = definitions_.find(key);
  const auto referrers = referrers_.find(key);
  if (definitions_.size() < kOwnSchemaTables || definition == definitions_.end() || referrers == referrers_.end())
    return false;
  const size_t count = referrers->second.size();
  return !definition->second.parents.empty() &&
         (count < kLeastTenantReferrers ||
          static_cast<double>(count) < kTenantShare * static_cast<double>(definitions_.size()));
}

Tables::Pick Tables::pick(std::string_view table, const std::set<std::string>& columns) const {
  const auto found = definitions_.find(keyOf(table));
  if (found == definitions_.end() || columns.empty()) return Pick::Unknown;
  const TableDefinition& definition = found->second;
  if (std::ranges::any_of(definition.keys, [&](const auto& key) { return std::ranges::includes(columns, key); }))
    return Pick::OneRow;
  for (const auto& [column, parent] : definition.parents) {
    if (columns.contains(column) && isNarrowParent(parent)) return Pick::Children;
  }
  return std::ranges::includes(definition.flags, columns) ? Pick::Most : Pick::Unknown;
}

std::string_view Tables::childrenIn(std::string_view table, std::string_view field) const {
  const auto found = definitions_.find(keyOf(table));
  if (found == definitions_.end()) return "";
  const auto children = found->second.children.find(columnKey(field));
  return children == found->second.children.end() ? "" : std::string_view(children->second);
}

void Tables::addWriter(NodeId site, const std::string& name, bool isBulk, std::span<const Fact> facts) {
  if (name.empty() || contexts_.roleOf(site) == Role::Test) return;
  Table table{name, Table::Writer::Handlers, assumed().rowsFromHandlers};
  const Phase phase = contexts_.phaseOf(site);
  const EntryId entry = phase == Phase::Serving ? contexts_.routeTo(site).entry : kNone;
  const std::string_view kind = entry == kNone ? "" : std::string_view(code_.graph.entries()[entry].kind);
  if (phase == Phase::StartUp || phase == Phase::NotServer ||
      (entry != kNone && contexts_.exposures().at(site).exposure <= Exposure::Operator)) {
    table = {name, Table::Writer::Seeds, assumed().rowsFromSeeds};
  } else if (const std::optional<double> most = mostRowsAt(site, facts)) {
    table = {name, Table::Writer::Counted, *most};
  } else if (kind == "timer" || kind == "queue") {
    table = {name, Table::Writer::Jobs, assumed().rowsFromJobs};
  } else if (isBulk && entry != kNone) {
    table = {name, Table::Writer::Bulk, assumed().rowsFromBulk};
  }
  Table& known = tables_[keyOf(name)];
  if (std::pair(table.writer, table.rows) > std::pair(known.writer, known.rows)) known = std::move(table);
}

// `if (rows.length >= 2) return;` before an insert, where `rows` is all that a query gave.
std::optional<double> Tables::mostRowsAt(NodeId insert, std::span<const Fact> facts) const {
  const NodeId body = program_.functionAt(insert).body;
  NodeId statement = insert;
  while (program_[statement].parent != body && program_[statement].parent != kNone &&
         !program_.is(statement, Kind::Function))
    statement = program_[statement].parent;
  for (NodeId test = statement; test > body && statement - test < kNearbyNodes; test = NodeId(test - 1)) {
    const Op op = program_[test].op;
    if (!program_.is(test, Kind::Binary) || (op != Op::Greater && op != Op::GreaterEqual)) continue;
    const std::optional<double> most = code_.values.number(Binary(program_, test).right);
    NodeId rows = program_.unwrap(measured(code_, Binary(program_, test).left));
    for (int step = 0; step < kMaxIndirections && rows != kNone && !program_.isCall(rows); ++step)
      rows =
          program_.unwrap(program_.is(rows, Kind::Member) ? Member(program_, rows).object : program_.soleValue(rows));
    const models::Api* api = code_.graph.apiAt(rows);
    if (!most || *most < 1 || api == nullptr || !api->data || api->data->origin != models::Data::Origin::Rows) continue;
    const NodeId filter = code_.values.expression(Call(program_, rows), api->data->from);
    if (filter != kNone) {
      const std::string sql = textWithGaps(code_.values, filter);
      if (!looksLikeSql(sql) || countSqlFilters(sql) > 0) continue;
    }
    if (std::ranges::any_of(facts,
                            [&](const Fact& fact) { return fact.test == test && !fact.holds && fact.covers(insert); }))
      return *most + (op == Op::Greater ? 1 : 0);
  }
  return std::nullopt;
}

std::string Tables::nameOfArgument(NodeId argument, int depth) const {
  argument = program_.unwrap(argument);
  if (argument == kNone) return "";
  if (const std::optional<std::string> text = code_.values.text(argument)) {
    if (looksLikeSql(*text)) return tableAfter(*text, "from");
    return text->substr(0, text->find(' '));  // `orders as o`
  }
  const NodeId value = code_.values.resolve(argument);
  if (program_.is(value, Kind::Class)) return withoutHolderWords(program_.textOf(value));
  for (const FunctionId constructor : code_.values.functions(argument)) {
    const NodeId member = program_[program_.function(constructor).node].parent;
    if (program_.is(program_[member].parent, Kind::Class))
      return withoutHolderWords(program_.textOf(program_[member].parent));
  }
  // `pgTable("orders", …)`
  const bool definesTable =
      program_.is(value, Kind::Call) && program_.functionAt(value).parent == kNone && depth < kMaxIndirections;
  return definesTable ? nameOfArgument(CallSite(program_, value).argument(0), depth + 1) : "";
}

std::string Tables::nameOfHolder(NodeId holder) const {
  holder = program_.unwrap(holder);
  if (holder == kNone) return "";
  const NodeId value = program_.unwrap(code_.values.resolve(holder));
  if (program_.is(value, Kind::New) && value != holder) {
    if (std::string name = nameOfArgument(CallSite(program_, value).callee, 1); !name.empty()) return name;
  } else if (!CallSite(program_, value).method().empty() &&
             hasWord(program_.textOf(CallSite(program_, value).callee), "query.table")) {
    if (std::string name = nameOfArgument(CallSite(program_, value).argument(0), 1); !name.empty()) return name;
  }
  if (program_.is(holder, Kind::Member)) return withoutHolderWords(program_.textOf(holder));
  if (!program_.is(holder, Kind::Variable)) return "";
  // A local's name counts for nothing, since renaming one must change no finding.
  const link::Variable& variable = program_.variable(program_[holder].variable());
  const std::string_view name = program_.text(variable.name);
  const bool isModel = variable.function != kNone && program_.function(variable.function).parent == kNone &&
                       !name.empty() && std::isupper(static_cast<unsigned char>(name[0])) != 0;
  return isModel ? withoutHolderWords(name) : "";
}

std::string Tables::nameAt(NodeId call) const {
  if (!program_.isCall(call)) return "";
  NodeId first = endOfChain(program_, call);
  for (; program_.is(CallSite(program_, first).callee, Kind::Member); first = CallSite(program_, first).object) {
    if (hasWord(program_.textOf(CallSite(program_, first).callee), "query.table")) {
      if (std::string name = nameOfArgument(CallSite(program_, first).argument(0)); !name.empty()) return name;
    }
    if (!program_.isCall(CallSite(program_, first).object)) break;
  }
  if (program_.is(first, Kind::New)) return nameOfArgument(CallSite(program_, first).callee);
  if (program_.is(CallSite(program_, first).callee, Kind::Member)) {
    if (std::string name = nameOfHolder(CallSite(program_, first).object); !name.empty()) return name;
  }
  return nameOfArgument(CallSite(program_, first).argument(0));
}

double Tables::unseenRows() const {
  return std::max(tables_.size(), definitions_.size()) < kOwnSchemaTables ? assumed().rowsFromUnseen
                                                                          : assumed().rowsFromHandlers;
}

Table Tables::find(std::string_view name) const {
  const auto found = tables_.find(keyOf(name));
  if (found == tables_.end()) return {std::string(name), Table::Writer::Unseen, unseenRows()};
  return {std::string(name), found->second.writer, found->second.rows};
}

std::string describeWriter(const Table& table) {
  constexpr std::string_view kSentences[] = {"nothing is seen to write `{}`",
                                             "only seeds and operators write `{}`",
                                             "an insert into `{}` is refused above that count",
                                             "handlers add to `{}` one row at a time",
                                             "handlers add many rows to `{}` at once",
                                             "a job adds to `{}`",
                                             "the settings give the size of `{}`"};
  return fmt::format(fmt::runtime(kSentences[static_cast<size_t>(table.writer)]), table.name);
}

}  // namespace stallcheck::analysis

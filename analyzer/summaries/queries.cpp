// Rows from a database: which table a query reads, and how much of it the query selects.
#include <algorithm>
#include <cmath>

#include "analysis/query_chain.h"
#include "analysis/query_text.h"
#include "habits/habits.h"
#include "summaries/interpreter.h"

namespace stallcheck::summaries {
namespace {

Size selection(int filters, double most = kUnbounded, NodeId bound = kNone) {
  return {.origin = Origin::Rows, .max = most, .expected = std::pow(assumed().groups, -filters), .bound = bound};
}

Size selectionOf(Tables::Pick pick, NodeId at) {
  if (pick == Tables::Pick::OneRow) return selection(0, 1, at);
  Size size = selection(pick == Tables::Pick::Most ? 0 : 1);
  size.isChildren = pick == Tables::Pick::Children;
  return size;
}

Query selectionFrom(uint32_t table) { return {.measure = Measure::Selection, .table = table}; }

// Both conditions hold. One that cannot be read is taken for a filter.
Bound both(const Bound& first, const Bound& second) {
  return first.with(second, [](Size& size, Size other) {
    for (Size* one : {&size, &other}) {
      if (one->origin != Origin::Rows && one->bound == kNone) *one = selection(one->origin == Origin::Nothing ? 0 : 1);
    }
    if (other.origin != Origin::Rows) std::swap(size, other);
    size.expected *= other.expected;
    size.isChildren |= other.isChildren;
    size.allPages = std::max(size.allPages, other.allPages);
    if (size.table == kNone) size.table = other.table;
    if (other.max < size.max) std::tie(size.max, size.bound) = std::pair(other.max, other.bound);
  });
}

// Whether the receiver's interface says that the method gives a list.
bool isDeclaredAsList(const Code& code, const Call& call) {
  const Name result = code.program.find(std::string(code.program.textOf(call.callee)) + "()");
  for (const ObjectId object : code.values.objects(result == kNone ? kNone : call.receiver)) {
    const link::Object& value = code.values.heap[object];
    if (!value.isInterface || !code.program.is(value.site, Kind::Class)) continue;
    for (const NodeId member : code.program.children(value.site)) {
      if (code.program.is(member, Kind::Property) && code.program[member].name() == result) return true;
    }
  }
  return false;
}

// The `find` methods of document stores and ORMs take a filter where the others take SQL.
bool takesSql(const Code& code, NodeId call) {
  const link::ApiUse* use = code.graph.useAt(call);
  return use != nullptr && use->api->data &&
         std::ranges::any_of(use->api->data->from,
                             [](const auto& from) { return from.steps.empty() || from.steps[0].field == "query"; }) &&
         code.values.library[use->path].name.find("find") == std::string::npos;
}

bool mentionsLimit(const Program& program, NodeId options) {
  return program.anyOwn(options, [&](NodeId part) {
    if (program.is(part, Kind::Variable))
      return hasWord(program.text(program.variable(program[part].variable()).name), "query.limit");
    return (program.is(part, Kind::Property) || program.is(part, Kind::Member)) &&
           hasWord(program.textOf(part), "query.limit");
  });
}

bool isConstant(const Code& code, NodeId value) {
  value = code.values.resolve(value);
  return value == kNone || code.program[value].kind <= Kind::String;
}

}  // namespace

const std::string& Interpreter::tableNameAt(NodeId call) {
  const auto [known, isNew] = tableNames_.try_emplace(call);
  if (isNew) known->second = analysis_.tables.nameAt(call);
  return known->second;
}

uint32_t Interpreter::tableNamed(const std::string& name) {
  if (name.empty()) return kNone;
  const auto known = std::ranges::find(tables_, name, &Table::name);
  if (known != tables_.end()) return static_cast<uint32_t>(known - tables_.begin());
  tables_.push_back(analysis_.tables.find(name));
  return static_cast<uint32_t>(tables_.size() - 1);
}

Tables::Pick Interpreter::pick(uint32_t table, const std::set<std::string>& columns) const {
  return table == kNone ? Tables::Pick::Unknown : analysis_.tables.pick(tables_[table].name, columns);
}

Bound Interpreter::selectionOfText(NodeId node) {
  const std::string text = textWithGaps(code_.values, node);
  const SqlRows sql = readSql(text);
  if (!looksLikeSql(text) && sql.kind == SqlRows::Kind::Few) {
    return selection(countFilters(text));  // a bare condition
  }
  Size size = sql.kind == SqlRows::Kind::Fixed || sql.kind == SqlRows::Kind::Few
                  ? selection(countSqlFilters(text), std::max(sql.limit, 1.0), node)
                  : selection(countSqlFilters(text));
  // A catalogue has a row for each table or column, and none for the data.
  const bool readsCatalog = std::ranges::any_of(habits::list("query.catalog").all(), [&](const std::string& name) {
    return text.find(" " + name) != std::string::npos;
  });
  if (sql.kind == SqlRows::Kind::Parameter || readsCatalog)
    std::tie(size.origin, size.bound) = std::pair(Origin::Unknown, node);
  size.table = tableNamed(tableAfter(text, "from"));
  const Tables::Pick picked = pick(size.table, columnsCompared(text));
  return picked > Tables::Pick::Most ? both(size, selectionOf(picked, node)) : size;
}

Bound Interpreter::selectionOfColumn(std::string_view column, NodeId value, bool isList, uint32_t table) {
  const Tables::Pick picked = pick(table, {columnKey(column)});
  const bool isKey = namesKey(column) || picked == Tables::Pick::OneRow;
  if (picked == Tables::Pick::Most) return selection(0);
  if (!isKey && !isList) return isConstant(code_, value) ? selection(0) : selectionOf(picked, value);
  if (!isKey) {
    // Each value of a client's list can pick a row or more, which `allPages` carries.
    return measure(value, {Measure::Items}).map([](Size& values) {
      const double least = values.isClients() && values.mixedAt == kNone ? values.judged() : 0;
      values = selection(values.origin == Origin::Constant ? 0 : 1);
      values.allPages = least;
    });
  }
  if (!isList && column != "id" && column != "_id" && picked != Tables::Pick::OneRow) return selection(1);
  // Rows picked by their keys are no more than the keys.
  return measure(value, {Measure::Items}).map([value, isList](Size& keys) {
    if (!isList && keys.shape != Shape::List) {
      keys = selection(0, 1, value);
    } else if (keys.isProven() || !std::isinf(keys.max)) {
      keys = selection(0, keys.judged(), value);
    } else {
      keys = {.expected = 1, .bound = value};
    }
  });
}

Bound Interpreter::selectionOfFilter(NodeId object, uint32_t table) {
  if (const NodeId text = code_.values.property(object, "text");
      text != kNone && (looksLikeSql(textWithGaps(code_.values, text)) || program_.parameterRead(text) != kNone))
    return measure(text, {Measure::Selection});
  Bound bound = selection(0);
  std::set<std::string> columns;
  for (const NodeId member : program_.children(object)) {
    // What is spread under a condition is an optional filter.
    if (program_.is(member, Kind::Spread) && program_[Unary(program_, member).operand].kind != Kind::Binary &&
        program_[Unary(program_, member).operand].kind != Kind::If)
      bound = both(bound, measure(Unary(program_, member).operand, selectionFrom(table)));
    if (!program_.is(member, Kind::Property) || hasWord(program_.textOf(member), "query.loose")) continue;
    const std::string_view column = program_.textOf(member);
    const NodeId value = program_.unwrap(Property(program_, member).value);
    if (column == "where" || column == "$match") {
      bound = both(bound, measure(value, selectionFrom(table)));
    } else if (program_.is(value, Kind::Object)) {
      // An operator, or a condition on a relation.
      const NodeId operation = program_.firstChild(value);
      const bool isList =
          program_.is(operation, Kind::Computed)
              ? program_.is(Property(program_, operation).key, Kind::Member) &&
                    hasWord(program_.textOf(Property(program_, operation).key), "query.list")
              : program_.is(operation, Kind::Property) && hasWord(program_.textOf(operation), "query.list");
      bound = both(bound, isList ? selectionOfColumn(column, program_.children(operation).last(), true, table)
                                 : selectionOfFilter(value, kNone).map([](Size& size) {
                                     size = selection(size.judged() < 1 || size.bound != kNone ? 1 : 0);
                                   }));
    } else if (program_.is(value, Kind::Call) && program_.is(CallSite(program_, value).callee, Kind::Variable) &&
               hasWord(program_.text(program_.variable(program_[CallSite(program_, value).callee].variable()).name),
                       "query.list")) {
      bound = both(bound, selectionOfColumn(column, CallSite(program_, value).argument(0), true, table));
    } else {
      bound = both(bound, selectionOfColumn(column, value, false, table));
      if (!program_.is(value, Kind::Call)) columns.insert(columnKey(column));
    }
  }
  const bool isCompoundKey = columns.size() > 1 && pick(table, columns) == Tables::Pick::OneRow;
  return isCompoundKey ? both(bound, selection(0, 1, object)) : bound;
}

// `.where("owner", id)`, `.whereIn("id", ids)`, `eq(orders.owner, id)`, `and(…)` or a tagged template.
Bound Interpreter::selectionOfCondition(NodeId node, uint32_t table) {
  const Call call(program_, node);
  const NodeId first = program_.unwrap(call.arguments.at(0));
  const NodeId last = call.arguments.last();
  const std::string_view name = program_.is(call.callee, Kind::Member) ? program_.textOf(call.callee)
                                : program_.is(call.callee, Kind::Variable)
                                    ? program_.text(program_.variable(program_[call.callee].variable()).name)
                                    : "";
  if (first == kNone) return {};
  if (hasWord(name, "query.loose")) return selection(0);
  if (name == "and") {
    Bound bound = selection(0);
    for (const NodeId part : call.arguments) bound = both(bound, measure(part, selectionFrom(table)));
    return bound;
  }
  const std::optional<std::string> text = code_.values.text(first);
  if (text && text->find(' ') != std::string::npos && !looksLikeSql(*text)) return selection(countFilters(*text));
  if (last == call.arguments.at(0) || (!text && !program_.is(first, Kind::Member)))
    return measure(first, selectionFrom(table));
  const std::string operation =
      call.arguments.at(2) == kNone ? "=" : code_.values.text(call.arguments.at(1)).value_or("=");
  const bool isList = hasWord(name, "query.list") || hasWord(operation, "query.list");
  if (operation != "=" && !isList) return selection(0);
  return selectionOfColumn(text ? *text : program_.textOf(first), last, isList, table);
}

Bound Interpreter::selectedRows(const Bound& selected, Size rows, const std::string& table) {
  rows.table = tableNamed(table);
  return both(selection(0), selected).map([this, rows](Size& size) {
    const Size part = std::exchange(size, rows);
    if (part.table != kNone) size.table = part.table;
    // A second filter mostly repeats the first, as a tenant's key does beside a parent's.
    size.isFiltered = part.expected < 1;
    const double all = size.table == kNone ? assumed().outsideItems : tables_[size.table].rows;
    const double whole = size.table == kNone ? analysis_.tables.unseenRows() : all;
    const double parts = part.isChildren ? assumed().groups * assumed().groups : assumed().groups;
    const double group = size.isFiltered ? std::min(std::ceil(whole / parts), all) : all;
    size.isChildren = part.isChildren;
    size.allPages = size.expected = std::clamp(part.allPages, group, all);
    size.cap(part.origin == Origin::Rows ? Size::constant(part.max, Shape::Number, part.bound) : Size(), part.bound);
  });
}

Bound Interpreter::rows(const models::Data& model, NodeId node, const Query& query) {
  if (!query.steps.empty() || query.measure == Measure::Value) return Size{.isPart = true};
  const Size all{.origin = Origin::Rows, .shape = Shape::List, .source = node};
  if (!program_.isCall(node)) return selectedRows(selection(0), all, "");
  const Call call(program_, node);
  const bool isSql = takesSql(code_, node);
  const std::string name = isSql ? "" : tableNameAt(node);
  const uint32_t table = tableNamed(name);
  Bound selected = operands(call, model.from, selectionFrom(table));
  if (isSql) {
    // A statement that cannot be read may have any limit.
    selected = selected.map([node](Size& size) {
      if (size.origin == Origin::Unknown && size.bound == kNone)
        std::tie(size.expected, size.bound) = std::pair(1, node);
    });
  }
  for (NodeId link = endOfChain(program_, node); !CallSite(program_, link).method().empty();
       link = CallSite(program_, link).object) {
    const std::string_view method = program_.textOf(CallSite(program_, link).callee);
    if (hasWord(method, "query.merge")) selected = both(selected, selection(1));
    // A list's own `filter` comes after the rows have arrived.
    if (link != node && hasWord(method, "query.condition") && !code_.graph.hasTrait(link, Trait::List))
      selected = both(selected, selectionOfCondition(link, table));
  }
  if (const NodeId fold = foldingClause(code_, node); fold != kNone) selected = both(selected, selection(0, 1, fold));
  return selectedRows(selected, all, name).scaled(query.measure == Measure::Bytes ? kBytesPerRecord : 1);
}

// A list of children that a row is fetched with, as in `(await db.user.findFirst({ include: { orders: true }
// })).orders`.
std::optional<Bound> Interpreter::relatedRows(NodeId call, const Query& query) {
  if (query.steps.empty() || query.measure > Measure::Bytes) return std::nullopt;
  std::string table;
  std::string parent;
  NodeId options = CallSite(program_, call).argument(0);
  for (Steps steps = query.steps; !steps.empty(); steps = steps.pop()) {
    const bool isLast = steps.size() == 1;
    if (!Steps::isField(steps.top()) && !isLast) continue;
    const std::string_view field = program_.text(steps.field());
    parent = parent.empty() ? tableNameAt(call) : table;
    table = analysis_.tables.childrenIn(parent, field);
    if (table.empty()) return std::nullopt;
    NodeId inner = kNone;
    for (const std::string& option : habits::list("query.relation-options").all())
      inner = std::min(inner, code_.values.property(code_.values.property(options, option), field));
    options = inner;
  }
  Bound bound = selectedRows(
      selectionOf(analysis_.tables.isNarrowParent(parent) ? Tables::Pick::Children : Tables::Pick::Unknown, call),
      {.origin = Origin::Rows,
       .shape = Shape::List,
       .source = call,
       .selectedAt = call,
       .isPart = query.steps.hasElement()},
      table);
  if (const NodeId filter = code_.values.property(options, "where"); filter != kNone)
    bound = bound.with(measure(filter, selectionFrom(tableNamed(table))), [](Size& size, const Size& part) {
      if (part.origin == Origin::Rows) size.cap(Size::constant(part.max, Shape::Number, part.bound), part.bound);
    });
  for (const char* option : {"take", "limit"}) {
    const NodeId limit = code_.values.property(options, option);
    bound = limited(bound, limit, limit, Measure::Items);
  }
  return bound.scaled(query.measure == Measure::Bytes ? kBytesPerRecord : 1);
}

// `const query = db("orders"); query.limit(50); await query`
Bound Interpreter::withLaterClauses(Bound bound, NodeId use, const Query& query) {
  if (!program_.isCall(program_.soleValue(use)) || (bound.isKnown() && bound.size().origin != Origin::Rows))
    return bound;
  program_.anyOwn(program_.functionAt(use).body, [&](NodeId node) {
    const models::Api* api = program_.is(program_[node].parent, Kind::Block) ? code_.graph.apiAt(node) : nullptr;
    NodeId builder = node;
    while (api != nullptr && program_.is(builder, Kind::Call)) builder = Call(program_, builder).receiver;
    for (NodeId link = node; api != nullptr && link != builder && program_.samePlace(builder, use);
         link = Call(program_, link).receiver) {
      if (const models::Api* step = code_.graph.apiAt(link)) bound = withMax(bound, Call(program_, link), *step, query);
      if (!program_.is(CallSite(program_, link).callee, Kind::Member) ||
          !hasWord(program_.textOf(CallSite(program_, link).callee), "query.condition"))
        continue;
      bound = bound.with(both(selection(0), selectionOfCondition(link, kNone)), [](Size& size, const Size& part) {
        if (size.origin != Origin::Rows || size.isFiltered || part.expected >= 1) return;
        if (size.table != kNone) size.expected /= assumed().groups;
        size.isFiltered = true;
      });
    }
    return node >= use;
  });
  return bound;
}

// A project's data layer can hide the driver. An awaited result that is typed or named as a list is then the evidence.
Bound Interpreter::presumed(const Call& call, const Query& query) {
  const bool isWrapped =
      !query.steps.empty() && query.steps.pop().empty() && namesManyResults(program_.text(query.steps.field()));
  if (!query.awaited || query.measure >= Measure::Value || (!query.steps.empty() && !isWrapped) ||
      !program_.is(call.callee, Kind::Member))
    return {};
  const std::string_view method = program_.textOf(call.callee);
  if (!query.listTyped && !isWrapped && !namesManyResults(method) && !isDeclaredAsList(code_, call)) return {};
  // What is kept in a variable without an `await`, as from a cache, is no query's promise.
  const bool isKeptAsItIs = program_.is(program_[call.node].parent, Kind::Assign) && method == "get";
  if (isKeptAsItIs || hasWord(method, "query.write")) return {};
  for (NodeId link = call.node; !CallSite(program_, link).method().empty();
       link = program_.unwrap(CallSite(program_, link).object)) {
    if (hasWord(program_.textOf(CallSite(program_, link).callee), "query.limit") ||
        program_.textOf(CallSite(program_, link).callee) == "json")
      return {};
    for (const NodeId argument : Call(program_, link).arguments) {
      if (mentionsLimit(program_, code_.values.resolve(argument)))
        return Size{.allPages = assumed().outsideItems, .source = call.node, .bound = argument};
    }
  }
  const NodeId first = call.arguments.at(0);
  const bool isSql = first != kNone && looksLikeSql(textWithGaps(code_.values, first));
  const Bound selected = isSql || program_.is(code_.values.resolve(first), Kind::Object)
                             ? measure(first, {Measure::Selection})
                             : selection(isConstant(code_, first) ? 0 : 1);
  // The name of what holds a method is a weak sign of a table, so it counts only for one that is seen to be written.
  std::string table = tableNameAt(call.node);
  if (analysis_.tables.find(table).writer == Table::Writer::Unseen) table.clear();
  const Bound rows = selectedRows(
      selected, {.origin = Origin::Presumed, .shape = Shape::List, .source = call.node, .selectedAt = call.node},
      table);
  // Given a list of keys, it fetches as many rows as those.
  return rows
      .with(measure(first, {Measure::Items}),
            [first](Size& size, const Size& keys) {
              if (keys.shape != Shape::List) return;
              if (keys.isProven()) size.expected = std::min(keys.judged(), size.expected);
              size.cap(keys, first);
            })
      .scaled(query.measure == Measure::Bytes ? kBytesPerRecord : 1);
}

}  // namespace stallcheck::summaries

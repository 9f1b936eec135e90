#include <algorithm>
#include <cmath>

#include "analysis/query_text.h"
#include "analysis/sizes.h"

namespace stallcheck::analysis {
namespace {

using Source = models::Data::Origin;

// Deflate packs at best about this many bytes into one.
constexpr double kInflation = 1000;
constexpr int kMaxQueryParts = 128;
constexpr double kSmallDefaultBytes = 1 << 20;
// For data that is usually short. It makes one pass or a sort a note; a nested loop, which stalls far sooner, takes
// more.
constexpr uint8_t kDoubtOfFew = 4;

// Takes the model's `at` off the steps. Nothing when they lead elsewhere.
std::optional<Steps> stepsInto(const Program& program, const models::Data& model, Steps steps) {
  for (const models::Access& access : model.at) {
    if (steps.empty()) return std::nullopt;
    const uint32_t wanted =
        access.kind == models::Access::Kind::Field ? program.find(access.field) : Steps::position(access.position);
    if (access.kind == models::Access::Kind::Element ? Steps::isField(steps.top()) : steps.top() != wanted)
      return std::nullopt;
    steps = steps.pop();
  }
  return steps;
}

std::string textWithGaps(const link::Values& values, NodeId node, int& parts) {
  node = values.resolve(node);
  if (std::optional<std::string> text = values.text(node)) return std::move(*text);
  if (const NodeId text = values.property(node, "text"); text != kNone) node = values.resolve(text);
  if (values.program.is(node, Kind::String)) return std::string(values.program.textOf(node));
  if (values.program.is(node, Kind::Call) && values.program.is(values.program.child(node, 1), Kind::Template))
    node = values.program.child(node, 1);
  const bool joins = values.program.is(node, Kind::Template) ||
                     (values.program.is(node, Kind::Binary) && values.program[node].op == Op::Add);
  if (!joins || ++parts > kMaxQueryParts) return " ? ";
  std::string text;
  for (const NodeId part : values.program.children(node)) text += textWithGaps(values, part, parts);
  return text;
}

// Whether the receiver's interface says that the method gives a list.
bool isDeclaredAsList(const Code& code, const Call& call) {
  const Name result = code.program.find(std::string(code.program.textOf(call.callee)) + "()");
  for (const ObjectId object : code.values.objects(result == kNone ? kNone : call.receiver)) {
    const link::Object& value = code.values.heap[object];
    if (!value.isInterface || !code.program.is(value.site, Kind::Class)) continue;
    for (const NodeId member : code.program.children(value.site)) {
      if (code.program.is(member, Kind::Property) && code.program[member].value == result) return true;
    }
  }
  return false;
}

// Whether a query, with all the calls chained to it, asks for the children of one record.
bool filtersByOwner(const Program& program, NodeId query) {
  while (program.is(program[query].parent, Kind::Member) && program.isCall(program[program[query].parent].parent))
    query = program[program[query].parent].parent;
  return program.anyOwn(query, [&](NodeId node) {
    if (program.is(node, Kind::Property))
      return program[node + 1].kind >= Kind::Variable && !program.is(node + 1, Kind::Object) &&
             namesOwner(program.textOf(node));
    if (!program.is(node, Kind::String)) return false;
    const NodeId user = program[node].parent;
    const std::string_view text = program.textOf(node);
    const bool isCondition = program.isCall(user) && program.is(user + 1, Kind::Member) &&
                             (program.textOf(user + 1) == "where" || program.textOf(user + 1) == "andWhere");
    const size_t where = isCondition ? 0 : std::min(text.find("WHERE"), text.find("where"));
    return where != std::string_view::npos && namesOwner(text.substr(where));
  });
}

// The `find` methods of document stores and ORMs take a filter where the others take SQL.
bool takesSql(const Code& code, NodeId call) {
  const link::ApiUse* use = code.graph.useAt(call);
  return use != nullptr && use->api->data &&
         std::ranges::any_of(use->api->data->from, [](const auto& from) { return from.steps.empty(); }) &&
         code.values.library[use->path].name.find("find") == std::string::npos;
}

}  // namespace

const models::Data* Sizes::dataAt(NodeId node) const {
  for (const ObjectId object : code_.values.objects(node + 1)) {
    const models::PathId owner = code_.values.heap[object].path;
    const models::PathId path =
        owner == models::kNoPath ? owner : code_.values.library.member(owner, program_.textOf(node));
    if (const models::Data* model = path == models::kNoPath ? nullptr : code_.values.library.data(path)) return model;
  }
  return nullptr;
}

// The part of some serialised data that a query asks for. Any field or element can be nearly all of it.
Size Sizes::fromBytes(Size size, Shape shape, const Query& query) {
  size.shape = query.steps.empty() ? shape : Shape::Unknown;
  if (size.origin == Origin::Nothing) return size;
  if (query.steps.hasElement()) size.isPart = true;
  if (size.grows() && (query.steps.hasElement() || query.measure == Measure::Value)) return {};
  if (query.measure == Measure::Value) {
    size.max = kUnbounded;
    size.isCount = true;
    size.bound = kNone;
    if (size.origin == Origin::Constant || size.origin == Origin::Capped) size.origin = Origin::Unknown;
  } else if (query.measure == Measure::Items && size.shape != Shape::Text) {
    size.max = std::floor(size.max / (size.isClients() ? kBytesPerClientItem : kBytesPerRecord));
  }
  return size;
}

// Only the names of fields, methods and tables count, since renaming a local must change no finding.
void Sizes::doubtCatalogue(Name name, Size& size) const {
  if (size.grows() && size.doubt < kDoubtOfFew && namesCatalogue(program_.text(name))) size.doubt = kDoubtOfFew;
}

Size Sizes::ofLibraryValue(models::PathId path, NodeId node, const Query& query) {
  const models::Library& library = code_.values.library;
  const models::Data* model = library.data(path);
  if (query.steps.empty() || !Steps::isField(query.steps.top()))
    return model != nullptr ? data(*model, node, query) : Size();
  const models::PathId member = library.member(path, program_.text(query.steps.top()));
  if (member != models::kNoPath && library.data(member) != nullptr)
    return data(*library.data(member), node, query.then(query.steps.pop()));
  // A stream's bytes have no fields: `request.user` is what the program has put there.
  return model != nullptr && (model->type != Shape::Text || !model->at.empty()) ? data(*model, node, query) : Size();
}

Size Sizes::data(const models::Data& model, NodeId node, const Query& query) {
  const std::optional<Steps> steps = stepsInto(program_, model, query.steps);
  if (!steps)
    return query.steps.empty() && query.measure == Measure::Bytes && model.origin == Source::Rows
               ? rows(model, node, query)
               : Size();
  const Query inner = query.then(*steps);
  Size size;
  switch (model.origin) {
    case Source::Client:
      return client(model, node, inner);
    case Source::Rows:
      size = rows(model, node, inner);
      break;
    case Source::File:
    case Source::Folder:
      size = file(model, node, inner);
      break;
    case Source::Inflated:
      size = operands(Call(program_, node), model.from, query.whole(Measure::Bytes)).scale(kInflation);
      if (size.isClients()) size.origin = Origin::Inflated;
      size.source = node;
      size = fromBytes(size, model.type, inner);
      break;
    case Source::Config:
      return {.origin = Origin::Config, .shape = model.type, .source = node};
    case Source::Remote:
      return {.origin = Origin::Remote, .source = node, .selectedAt = node};
  }
  size.selectedAt = node;
  return size;
}

Size Sizes::client(const models::Data& model, NodeId node, const Query& query) {
  CallChain known;
  for (const EdgeId edge : edges_[query.frames]) known.push_back(edge);
  const NodeId place = program_.is(node, Kind::Parameter) ? program_.functionAt(node).body : node;
  Size size{.origin = Origin::Client,
            .max = model.bytes.value_or(kUnbounded),
            .source = node,
            .entry = analysis_.contexts.routeTo(place, known).entry};
  if (const BodyLimit* limit = model.limit.empty() ? nullptr : analysis_.bodyLimits.find(model.limit, size.entry)) {
    size.max = limit->isKnown ? limit->bytes : model.bytes.value_or(kUnbounded);
    size.bound = limit->site;
    // A limit that was set is not the default, which is kept as a guess only when it is small.
    if (!limit->isKnown && model.bytes.value_or(kUnbounded) > kSmallDefaultBytes) size.origin = Origin::Unknown;
  }
  size = fromBytes(size, model.type, query);
  if (model.type == Shape::Text) size.shape = Shape::Text;
  if (size.entry == kNone) return size;

  const Entry& entry = code_.graph.entries()[size.entry];
  if (!program_.isCall(entry.site)) return size;
  const Steps fromRoute = model.part.empty() ? query.steps : query.steps.push(program_.find(model.part));
  const Call registration(program_, entry.site);
  for (const models::Operand& operand : entry.model->schema) {
    const std::vector<NodeId> schemas = operand.steps.empty()
                                            ? registration.bases(operand)
                                            : std::vector{code_.values.expression(registration, operand)};
    for (const NodeId schema : schemas) {
      NodeId limit = analysis_.schemas.bound(schema, fromRoute);
      if (limit == kNone && !query.steps.empty()) limit = analysis_.schemas.bound(schema, query.steps);
      if (limit != kNone) applyLimit(limit, limit, query, size);
    }
  }
  // Middleware that stands before the handler in the same registration guards it too.
  std::vector<const Guard*> guards;
  for (const NodeId argument :
       program_.is(node, Kind::Member) ? registration.arguments : program_.children(entry.site).from(99)) {
    const std::vector<FunctionId> functions = code_.values.functions(argument);
    if (std::ranges::binary_search(functions, entry.function)) break;
    for (const FunctionId function : functions)
      analysis_.guards.onExit(function, query.steps.push(program_[node].value), query.measure, guards);
  }
  for (const Guard* guard : guards) applyLimit(guard->limit, guard->test, query, size);
  return size;
}

Size Sizes::rows(const models::Data& model, NodeId node, const Query& query) {
  if (!query.steps.empty() || query.measure == Measure::Value) return {.isPart = true};
  Size size{.origin = Origin::Rows, .shape = Shape::List, .source = node};
  if (filtersByOwner(program_, node)) size.doubt = kDoubtOfFew;
  NodeId text = program_.isCall(node) ? code_.values.expression(Call(program_, node), model.from) : kNone;
  if (const NodeId inner = code_.values.property(text, "text"); inner != kNone) text = inner;
  // A project's own `query(text)` is judged by the text that each call gives it.
  for (const EdgeId frame : edges_[query.frames]) {
    const NodeId parameter = program_.parameterRead(code_.values.resolve(text));
    if (parameter != kNone && program_[parameter].function == code_.graph[frame].callee)
      text = code_.graph.argument(code_.graph[frame], program_.positionOf(parameter));
  }
  const NodeId filter = code_.values.resolve(text);
  if (program_.is(filter, Kind::Object) && code_.values.property(filter, "text") == kNone) {
    // Rows picked by their keys are no more than the keys.
    for (const char* key : {"id", "_id"}) {
      const NodeId wanted = code_.values.property(filter, key);
      if (wanted == kNone) continue;
      NodeId keys = code_.values.property(wanted, "in");
      if (keys == kNone) keys = code_.values.property(wanted, "$in");
      if (keys == kNone && program_.isCall(wanted)) keys = program_.child(wanted, 1);
      if (keys == kNone && program_.is(wanted, Kind::Object)) continue;
      size.cap(measure(keys != kNone ? keys : wanted, query.whole(Measure::Items)), wanted);
    }
    for (const NodeId member : program_.children(filter)) {
      const bool isKey = program_.is(member, Kind::Property) && namesKey(program_.textOf(member));
      if (const NodeId keys = isKey ? code_.values.property(member + 1, "$in") : kNone; keys != kNone)
        size.cap(measure(keys, query.whole(Measure::Items)), keys);
    }
  } else if (text != kNone && takesSql(code_, node)) {
    int parts = 0;
    const SqlRows sql = readSql(textWithGaps(code_.values, text, parts));
    if (sql.kind == SqlRows::Kind::Parameter) return {.shape = Shape::List, .source = node, .bound = text};
    if (sql.kind == SqlRows::Kind::Fixed || sql.kind == SqlRows::Kind::Few)
      size.cap(Size::constant(std::max(sql.limit, 1.0), Shape::Number, text), text);
  }
  return size.scale(query.measure == Measure::Bytes ? kBytesPerRecord : 1);
}

// `const query = db("orders"); query.limit(50); await query`
void Sizes::applyLaterLimits(NodeId use, const Query& query, Size& size) {
  if (!program_.isCall(program_.soleValue(use))) return;
  program_.anyOwn(program_.functionAt(use).body, [&](NodeId node) {
    const models::Api* api = program_.is(program_[node].parent, Kind::Block) ? code_.graph.apiAt(node) : nullptr;
    NodeId builder = node;
    while (api != nullptr && program_.is(builder, Kind::Call)) builder = Call(program_, builder).receiver;
    for (NodeId link = node; api != nullptr && link != builder && program_.samePlace(builder, use);
         link = Call(program_, link).receiver) {
      if (const models::Api* step = code_.graph.apiAt(link)) applyMax(Call(program_, link), *step, query, size);
    }
    return node >= use;
  });
}

Size Sizes::file(const models::Data& model, NodeId node, const Query& query) {
  const bool isFolder = model.origin == Source::Folder;
  if (isFolder && !query.steps.empty())
    return {.origin = Origin::Capped, .shape = Shape::Text, .max = 255, .source = node, .isPart = true};
  const NodeId path = program_.isCall(node) ? Call(program_, node).plain(model.from) : kNone;
  const uint64_t key = link::pairKey(node, 128);
  const auto [found, added] = known_.try_emplace(key, Size{.source = node});
  Size size = found->second;
  if (added && path != kNone) {
    const int stepsBefore = stepsLeft_;
    const StoredFiles::Match match = analysis_.storedFiles.match(path, isFolder);
    double largest = match.namedByRequest || (isFolder && !match.writes.empty()) ? kUnbounded : 0;
    for (const StoredFiles::Write* write : match.writes) {
      if (std::isinf(largest)) break;
      stepsLeft_ = stepsBefore;
      const Size content = measure(write->content, {Measure::Bytes});
      if (write->appends || content.origin >= Origin::Presumed)
        largest = std::max(largest, write->appends ? kUnbounded : content.max);
    }
    stepsLeft_ = stepsBefore;
    if (largest > 0) size = {.origin = isFolder ? Origin::Folder : Origin::File, .max = largest, .source = node};
    known_[key] = size;
  }
  if (!isFolder) return fromBytes(size, model.type, query);
  size.shape = Shape::List;
  return size;
}

// A project's data layer can hide the driver. An awaited result that is typed or named as a list is then the evidence.
Size Sizes::presumed(NodeId node, const Query& query) {
  const Call call(program_, node);
  const bool isWrapped = !query.steps.empty() && query.steps.pop().empty() &&
                         namesManyResults(program_.text(Steps::isField(query.steps.top()) ? query.steps.top() : kNone));
  if (!query.awaited || query.measure == Measure::Value || (!query.steps.empty() && !isWrapped) ||
      !program_.is(call.callee, Kind::Member))
    return {};
  if (!query.listTyped && !isWrapped && !namesManyResults(program_.textOf(call.callee)) &&
      !isDeclaredAsList(code_, call))
    return {};
  // What is kept in a variable without an `await`, as from a cache, is no query's promise.
  const bool isKeptAsItIs = program_.is(program_[node].parent, Kind::Assign) && program_.textOf(call.callee) == "get";
  if (isKeptAsItIs || namesWrite(program_.textOf(call.callee))) return {};
  for (NodeId link = node; program_.is(link, Kind::Call) && program_.is(link + 1, Kind::Member);
       link = program_.unwrap(link + 2)) {
    if (namesLimit(program_.textOf(link + 1)) || program_.textOf(link + 1) == "json") return {};
    for (const NodeId argument : Call(program_, link).arguments) {
      const NodeId options = code_.values.resolve(argument);
      const bool isLimited = program_.anyOwn(options, [&](NodeId part) {
        if (program_.is(part, Kind::Variable))
          return namesLimit(program_.text(program_.variable(program_[part].value).name));
        return (program_.is(part, Kind::Property) || program_.is(part, Kind::Member)) &&
               namesLimit(program_.textOf(part));
      });
      if (isLimited) return {.source = node, .bound = argument};
    }
  }
  int parts = 0;
  if (const std::string text = call.arguments.empty() ? "" : textWithGaps(code_.values, call.arguments.at(0), parts);
      looksLikeSql(text) && readSql(text).kind != SqlRows::Kind::Unlimited)
    return {.source = node, .bound = call.arguments.at(0)};
  Size size{.origin = Origin::Presumed, .shape = Shape::List, .source = node, .selectedAt = node};
  // Given a list of keys, it fetches no more than those.
  if (const Size keys = measure(call.arguments.at(0), query.whole(Measure::Items)); keys.shape == Shape::List) {
    size.cap(Size(keys).scale(query.measure == Measure::Bytes ? kBytesPerRecord : 1), call.arguments.at(0));
  }
  return size;
}

}  // namespace stallcheck::analysis

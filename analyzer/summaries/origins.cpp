// Where data comes from: clients, files and other processes.
#include <algorithm>
#include <cmath>

#include "analysis/query_text.h"
#include "habits/habits.h"
#include "summaries/interpreter.h"

namespace stallcheck::summaries {
namespace {

using Source = models::Data::Origin;

// Deflate packs at best about this many bytes into one.
constexpr double kInflation = 1000;
constexpr double kSmallDefaultBytes = 1 << 20;
// The least that frameworks allow by default.
constexpr double kUsualBodyBytes = 102400;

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

}  // namespace

Bound fromBytes(const Bound& bytes, Shape shape, const Query& query) {
  return bytes.map([shape, query](Size& size) {
    size.shape = query.steps.empty() ? shape : Shape::Unknown;
    if (size.origin == Origin::Nothing) return;
    if (query.steps.hasElement()) size.isPart = true;
    // A field of an answer can be a long list, but its texts are names and ids far more often than pages.
    const bool isOutsideField =
        size.origin == Origin::Outside && !query.steps.empty() && query.measure == Measure::Bytes;
    if (size.grows() && (query.steps.hasElement() || query.measure == Measure::Value || isOutsideField)) {
      size = {};
    } else if (query.measure == Measure::Value) {
      size.max = kUnbounded;
      size.isCount = true;
      size.bound = kNone;
      if (size.origin == Origin::Constant || size.origin == Origin::Capped) size.origin = Origin::Unknown;
    } else if (query.measure == Measure::Items && size.shape != Shape::Text) {
      size.scale(1 / (size.isClients() ? kBytesPerClientItem : kBytesPerRecord));
      size.max = std::floor(size.max);
      size.isByBytes = size.isClients();
    }
  });
}

Bound Interpreter::ofLibraryValue(models::PathId path, NodeId node, const Query& query) {
  const models::Library& library = code_.values.library;
  const models::Data* model = library.data(path);
  if (query.steps.empty() || !Steps::isField(query.steps.top()))
    return model != nullptr ? data(*model, node, query) : Bound();
  const models::PathId member = library.member(path, program_.text(query.steps.field()));
  if (member != models::kNoPath && library.data(member) != nullptr)
    return data(*library.data(member), node, query.then(query.steps.pop()));
  // A stream's bytes have no fields: `request.user` is what the program has put there.
  return model != nullptr && (model->type != Shape::Text || !model->at.empty()) ? data(*model, node, query) : Bound();
}

Bound Interpreter::data(const models::Data& model, NodeId node, const Query& query) {
  if (query.measure == Measure::Selection) return {};
  const std::optional<Steps> steps = stepsInto(program_, model, query.steps);
  if (!steps)
    return query.steps.empty() && query.measure == Measure::Bytes && model.origin == Source::Rows
               ? rows(model, node, query)
               : Bound();
  const Query inner = query.then(*steps);
  Bound bound;
  switch (model.origin) {
    case Source::Client:
      return client(model, node, inner);
    case Source::Config:
      return Size{.origin = Origin::Config, .shape = model.type, .source = node};
    case Source::Connections:
      if (!steps->empty() || query.measure != Measure::Items) return {};
      return Size{
          .origin = Origin::Connections, .shape = Shape::Keyed, .expected = assumed().connections, .source = node};
    case Source::Rows:
      bound = rows(model, node, inner);
      break;
    case Source::File:
    case Source::Folder:
      bound = file(model, node, inner);
      break;
    case Source::Inflated:
      bound = operands(Call(program_, node), model.from, {Measure::Bytes}).map([node](Size& size) {
        // A client can craft what inflates most; other data is judged at its expected size as it is.
        if (size.isClients()) size.origin = Origin::Inflated;
        if (size.max > 0) size.max *= kInflation;
        size.source = node;
      });
      bound = fromBytes(bound, model.type, inner);
      break;
    case Source::Remote:
      bound = fromBytes(Size{.origin = Origin::Outside,
                             .max = model.bytes.value_or(kUnbounded),
                             .expected = assumed().outsideBytes,
                             .allPages = assumed().outsideItems,
                             .source = node},
                        model.type, inner);
      break;
  }
  return bound.map([node](Size& size) { size.selectedAt = node; });
}

Bound Interpreter::client(const models::Data& model, NodeId node, const Query& query) {
  const NodeId place = program_.is(node, Kind::Parameter) ? program_.functionAt(node).body : node;
  Size size{.origin = Origin::Client,
            .max = model.bytes.value_or(kUnbounded),
            .source = node,
            .entry = analysis_.contexts.routeTo(place).entry,
            .isTyped = model.typed};
  if (const BodyLimit* limit = model.limit.empty() ? nullptr : analysis_.bodyLimits.find(model.limit, size.entry)) {
    size.max = limit->isKnown ? limit->bytes : model.bytes.value_or(kUnbounded);
    size.bound = limit->site;
    // A limit that was set is not the default, which is kept as a guess only when it is small.
    if (!limit->isKnown && model.bytes.value_or(kUnbounded) > kSmallDefaultBytes) size.origin = Origin::Unknown;
  }
  const std::vector<FunctionId>& middleware = middleware_.before(size.entry);
  for (const FunctionId function : std::isinf(size.max) ? middleware : std::vector<FunctionId>()) {
    // One that counts the bytes as they arrive limits whoever reads them later.
    const Guard* counter = analysis_.guards.onChunksIn(function);
    if (counter != nullptr && !program_.contains(program_.function(function).node, node))
      size.cap(inAnyCaller(measure(counter->limit, {Measure::Value}), counter->test), counter->test);
  }
  if (const Guard* declared = std::isinf(size.max) ? analysis_.guards.onContentLength(node) : nullptr)
    size.cap(inAnyCaller(measure(declared->limit, {Measure::Value}), declared->test), declared->test);
  // Each field of a URL or of the headers is a text too, whose items are its characters.
  const bool countsCharacters = model.type == Shape::Text && query.measure == Measure::Items;
  Bound bound = fromBytes(size, model.type, countsCharacters ? Query{Measure::Bytes, query.steps} : query);
  if (model.type == Shape::Text) bound = bound.shaped(Shape::Text);
  if (program_.is(node, Kind::Member)) bound = afterMiddleware(bound, middleware, node, query);
  if (size.entry == kNone) return bound;

  const Entry& entry = code_.graph.entries()[size.entry];
  if (!program_.isCall(entry.site) || entry.model == nullptr) return bound;
  const Steps fromRoute = model.part.empty() ? query.steps : query.steps.push(program_.find(model.part));
  const Call registration(program_, entry.site);
  for (const models::Operand& operand : entry.model->schema) {
    const std::vector<NodeId> schemas = operand.steps.empty()
                                            ? registration.bases(operand)
                                            : std::vector{code_.values.expression(registration, operand)};
    for (const NodeId schema : schemas) {
      NodeId limit = analysis_.schemas.bound(schema, fromRoute);
      if (limit == kNone && !query.steps.empty()) limit = analysis_.schemas.bound(schema, query.steps);
      bound = limited(bound, limit, limit, query.measure);
    }
  }
  return bound;
}

// Middleware can fill a field of the request itself, and can refuse a request whose field is too large.
Bound Interpreter::afterMiddleware(Bound bound, std::span<const FunctionId> middleware, NodeId member,
                                   const Query& query) {
  const Name name = program_[member].name();
  std::vector<const Guard*> guards;
  for (const FunctionId function : middleware) {
    const NodeId root = program_.function(function).node;
    if (program_.contains(root, member)) break;
    const NodeId request = program_.parameter(function, 0);
    for (NodeId node = root; request != kNone && node < program_[root].after; ++node) {
      const bool fills = program_.is(node, Kind::Assign) && program_.is(Assign(program_, node).target, Kind::Member) &&
                         program_[Assign(program_, node).target].name() == name &&
                         program_.parameterRead(Assign(program_, node).object) == request;
      const Size filled = fills ? seenFrom(member, definition(node, query), node).size() : Size();
      if (filled.isClients()) bound.join(filled);
    }
    analysis_.guards.onExit(function, query.steps.push(name), query.measure, guards);
  }
  for (const Guard* guard : guards) bound = limited(bound, guard->limit, guard->test, query.measure);
  return bound;
}

// What no model describes: a handler's `request.json()`, a headless browser's document, or a request to an address.
std::optional<Bound> Interpreter::presumedAnswer(const Call& call, const Query& query) {
  const NodeId address = call.arguments.at(0);
  if (query.awaited && address == kNone && program_.lastName(call.node) == "json" &&
      habits::list("request-names").contains(program_.lastName(call.receiver)) &&
      program_.parameterRead(program_.rootOf(call.receiver)) != kNone &&
      !analysis_.contexts.entriesOf(program_[call.node].function).empty())
    return data({.origin = Source::Client, .bytes = kUsualBodyBytes}, call.node, query);
  if (query.awaited && address == kNone && habits::list("page-methods").contains(program_.lastName(call.node)) &&
      hasWord(program_.lastName(call.receiver), "page-words"))
    return data({.origin = Source::Remote, .type = Shape::Text}, call.node, query);
  if (!query.awaited || query.steps.empty() || query.measure == Measure::Selection || address == kNone ||
      !habits::list("request-methods").contains(program_.lastName(call.node)) ||
      !habits::list("answer-fields").contains(program_.text(query.steps.field())))
    return std::nullopt;
  const NodeId parameter = program_.parameterRead(address);
  const bool isAddress = textWithGaps(code_.values, address).starts_with("http") ||
                         code_.values.property(address, "url") != kNone ||
                         ((parameter != kNone || program_.is(address, Kind::Member)) &&
                          hasWord(program_.lastName(address), "address-words"));
  if (!isAddress) return std::nullopt;
  return data({.origin = Source::Remote}, call.node, query.then(query.steps.pop()));
}

Bound Interpreter::file(const models::Data& model, NodeId node, const Query& query) {
  const bool isFolder = model.origin == Source::Folder;
  if (isFolder && !query.steps.empty())
    return Size{.origin = Origin::Capped, .shape = Shape::Text, .max = 255, .source = node, .isPart = true};
  const Bound whole = memo_.ask(Memo::Topic::File, node, {}, [&]() -> Bound {
    const NodeId path = program_.isCall(node) ? Call(program_, node).plain(model.from) : kNone;
    if (path == kNone) return Size{.source = node};
    const StoredFiles::Match match = analysis_.storedFiles.match(path, isFolder);
    Size size{.origin = isFolder ? Origin::Folder : Origin::File,
              .expected = isFolder ? assumed().folderFiles : assumed().state * kBytesPerRecord,
              .source = node};
    // A file that a request only names is one upload or asset, and not a log that grows.
    if (match.writes.empty() && !isFolder) size.expected = assumed().outsideBytes;
    if (match.namedByRequest || (isFolder && !match.writes.empty())) return size;
    Size largest = Size::nothing();
    for (const StoredFiles::Write* write : match.writes) {
      if (write->appends) return size;
      Size content = inAnyCaller(measure(write->content, {Measure::Bytes}), write->site);
      content.keep(Measure::Bytes);
      if (content.origin >= Origin::Presumed) largest.join(content);
    }
    if (largest.origin == Origin::Nothing) {
      if (isFolder) return Size{.source = node};
      // A client that names the file can pick the largest of the project's own.
      const Size name = inAnyCaller(measure(path, {Measure::Bytes}), node);
      const bool isRequests =
          name.isClients() && name.entry != kNone && code_.graph.entries()[name.entry].kind != "queue";
      if (!isRequests || name.mixedAt != kNone) return Size{.source = node};
      size.max = size.expected = assumed().assetBytes;
      return size;
    }
    size.max = largest.max;
    size.expected = std::min(size.expected, largest.expected);
    return size;
  });
  return isFolder ? whole.shaped(Shape::List) : fromBytes(whole, model.type, query);
}

}  // namespace stallcheck::summaries

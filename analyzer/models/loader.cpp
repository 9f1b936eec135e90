// Reads one model file into a Library.
#include <fmt/core.h>

#include <stdexcept>

#include "models/library.h"
#include "models/table.h"

namespace stallcheck::models {
namespace {

void expandBraces(const std::string& text, std::vector<std::string>& paths) {
  const size_t open = text.find('{');
  std::vector<size_t> cuts{open};
  int depth = 0;
  for (size_t at = open; at < text.size() && (at == open || depth > 0); ++at) {
    depth += text[at] == '{' ? 1 : text[at] == '}' ? -1 : 0;
    if (depth == 0 || (depth == 1 && text[at] == ',')) cuts.push_back(at);
  }
  if (open == std::string::npos || depth > 0) {
    paths.push_back(text);
    return;
  }
  for (size_t cut = 1; cut < cuts.size(); ++cut) {
    const std::string choice = text.substr(cuts[cut - 1] + 1, cuts[cut] - cuts[cut - 1] - 1);
    expandBraces(text.substr(0, open) + choice + text.substr(cuts.back() + 1), paths);
  }
}

Shape shapeOf(const Table& table) {
  return table.choice<Shape>("type", {"", "list", "keyed", "object", "text", "number"});
}

}  // namespace

class Loader {
 public:
  Loader(Library& library, std::string_view file) : library_(library), file_(file) {}

  void load(std::string_view text) {
    const toml::table document = parseToml(file_, text);
    const Table top(file_, document, {"version", "library", "answers", "api", "exports", "shape", "setting"});
    if (top.number("version").value_or(1) != 1)
      top.fail("this model needs a newer stallcheck; only version 1 is known");
    name_ = top.text("library");
    answers_ = top.flag("answers");
    if (name_.empty()) top.fail("`library` must name the library");
    for (const toml::node* node : top.each("api")) readEntry(*node);
    for (const toml::node* node : top.each("exports")) library_.exports_.push_back(convention(*node));
    for (const toml::node* node : top.each("shape")) library_.shapes_.push_back(convention(*node));
    for (const toml::node* node : top.each("setting")) library_.settings_.push_back(setting(*node));
  }

 private:
  template <typename Parse>
  static auto parsed(const Table& table, std::string_view text, const Parse& parse) {
    try {
      return parse();
    } catch (const std::invalid_argument& error) {
      table.fail(fmt::format("cannot read `{}`: {}", text, error.what()));
    }
  }

  PathId path(const Table& table, std::string_view text) {
    return parsed(table, text, [&] { return library_.define(text); });
  }

  Operand operand(const Table& table, std::string_view text) {
    std::string_view type;
    Operand result = parsed(table, text, [&] { return parseOperand(text, type); });
    if (result.base == Operand::Base::Type) result.index = path(table, type);
    return result;
  }

  Operands operandsAt(const Table& table, const toml::node* node) {
    std::vector<std::string> texts;
    for (const std::string& text : table.texts(node)) {
      if (!text.empty()) expandBraces(text, texts);
    }
    Operands result;
    for (const std::string& text : texts) result.push_back(operand(table, text));
    return result;
  }

  Operands operands(const Table& table, std::string_view key) { return operandsAt(table, table.find(key)); }

  static std::vector<std::pair<std::string, std::vector<std::string>>> namedLists(const Table& table,
                                                                                  std::string_view key) {
    std::vector<std::pair<std::string, std::vector<std::string>>> lists;
    const toml::node* node = table.find(key);
    if (node == nullptr) return lists;
    if (!node->is_table()) table.fail(*node, fmt::format("`{}` must be a table", key));
    for (const auto& [name, value] : *node->as_table()) lists.emplace_back(name.str(), table.texts(&value));
    return lists;
  }

  Callback callback(const Table& table) {
    Callback result{
        .function = operands(table, "function"),
        .when =
            table.choice<When>("when", {"now", "each", "microtask", "later", "timer", "event", "thread", "shutdown"}),
        .over = operands(table, "over"),
        .entry = table.text("entry"),
        .name = table.text("name"),
        .schema = operands(table, "schema"),
        .answers = answers_ && (table.text("entry") == "http" || table.text("entry") == "rpc"),
        .chains = table.flag("chains"),
        .errorFirst = static_cast<size_t>(table.number("error-first").value_or(0)),
    };
    if (result.when == When::Each && result.over.empty()) result.over.emplace_back();
    if (!result.entry.empty() && result.when == When::Now) result.when = When::Later;
    for (const toml::node* node : table.each("params")) result.params.push_back(operandsAt(table, node));
    return result;
  }

  Convention convention(const toml::node& node) {
    const Table table(
        file_, node,
        {"entry", "when", "name", "params", "files", "names", "requires", "action", "option", "named", "uses", "if"});
    Convention result{.library = name_,
                      .handler = callback(table),
                      .names = table.texts("names"),
                      .dependencies = table.texts("requires"),
                      .action = table.flag("action"),
                      .entryOption = table.flag("option"),
                      .uses = table.texts("uses")};
    if (result.handler.entry.empty() && table.find("when") == nullptr)
      table.fail("`entry` must give the kind of entry point");
    for (const std::string& pattern : table.texts("files")) expandBraces(pattern, result.files);
    for (const toml::node* names : table.each("named")) result.named.push_back(table.texts(names));
    result.constants = namedLists(table, "if");
    return result;
  }

  Setting setting(const toml::node& node) {
    const Table table(file_, node, {"files", "keys", "limit", "parses"});
    Setting result{.keys = table.texts("keys"), .limit = {.name = table.text("limit"), .parses = table.flag("parses")}};
    if (result.keys.empty() || result.limit.name.empty()) table.fail("a setting needs `keys` and `limit`");
    for (const std::string& pattern : table.texts("files")) expandBraces(pattern, result.files);
    return result;
  }

  void readEntry(const toml::node& node) {
    const Table table(
        file_, node,
        {"path",  "if",       "is",      "promise", "returns", "makes",     "max",    "adds",   "writes", "data",
         "calls", "inherits", "emits",   "wraps",   "mounts",  "work",      "blocks", "yields", "pool",   "starts",
         "trait", "compiles", "matches", "limit",   "schema",  "decorates", "sets",   "tick",   "cached", "clause"});
    std::vector<std::string> paths;
    for (const std::string& text : table.texts("path")) expandBraces(text, paths);
    if (paths.empty()) table.fail("`path` is missing");
    const size_t aboutTheValue = 1 + (table.find("is") != nullptr ? 1 : 0) + (table.find("promise") != nullptr ? 1 : 0);
    const bool describesCall = aboutTheValue == 1 || node.as_table()->size() > aboutTheValue;
    const Api* api = describesCall ? &library_.apis_.emplace_back(readApi(table)) : nullptr;
    const std::vector<std::string> bases = table.texts("is");
    const bool isPromise = table.flag("promise");
    for (const std::string& text : paths) {
      Path& target = library_.paths_[path(table, text)];
      for (const std::string& base : bases) target.bases.push_back(path(table, base));
      target.promise |= isPromise;
      if (api != nullptr) target.apis.push_back(api);
    }
  }

  Api readApi(const Table& table) {
    Api api{.library = name_};
    for (const auto& [key, tests] : namedLists(table, "if")) api.conditions.push_back({operand(table, key), tests});
    readValues(table, api);
    readControl(table, api);
    readCosts(table, api);
    readValidation(table, api);
    return api;
  }

  void readValues(const Table& table, Api& api) {
    api.returns = operands(table, "returns");
    if (const auto makes = table.table("makes", {"type", "count", "length", "measures", "items", "copies", "smallest",
                                                 "selects", "pairs", "keys"})) {
      api.makes = {shapeOf(*makes),
                   operands(*makes, "count"),
                   operands(*makes, "length"),
                   operands(*makes, "measures"),
                   operands(*makes, "items"),
                   operands(*makes, "copies"),
                   makes->flag("smallest"),
                   makes->flag("selects"),
                   makes->flag("pairs"),
                   makes->flag("keys")};
    }
    if (const toml::node* max = table.find("max"); max != nullptr && max->is_number()) {
      api.fixedMax = table.number("max");
    } else {
      api.max = operands(table, "max");
    }
    if (const auto adds = table.table("adds", {"to", "items", "key"})) {
      api.adds = {operands(*adds, "to"), operands(*adds, "items"), operands(*adds, "key")};
    }
    if (const auto link = table.table("inherits", {"object", "from", "instances"})) {
      api.inherits = {operands(*link, "object"), operands(*link, "from"), {}, link->flag("instances")};
    }
    if (const auto writes = table.table("writes", {"to", "from"})) {
      api.writes = {operands(*writes, "to"), operands(*writes, "from")};
    }
    if (const auto sets = table.table("sets", {"object", "name", "value"})) {
      api.sets = {operands(*sets, "object"), operands(*sets, "value"), operands(*sets, "name")};
    }
    if (const auto data =
            table.table("data", {"origin", "type", "at", "bytes", "limit", "part", "from", "line", "typed"})) {
      const std::string at = data->text("at");
      api.data = {data->choice<Data::Origin>(
                      "origin", {"client", "rows", "file", "folder", "inflated", "config", "remote", "connections"}),
                  shapeOf(*data),
                  parsed(*data, at, [&] { return parseSteps(at); }),
                  data->number("bytes"),
                  data->text("limit"),
                  data->text("part"),
                  operands(*data, "from"),
                  data->flag("line"),
                  data->flag("typed")};
    }
    api.clause = table.choice<Clause>("clause", {"", "select", "group", "aggregate", "pipeline"});
  }

  void readControl(const Table& table, Api& api) {
    for (const toml::node* node : table.each("calls")) {
      api.calls.push_back(callback(Table(
          file_, *node, {"function", "when", "over", "entry", "name", "params", "schema", "chains", "error-first"})));
    }
    api.emits = operands(table, "emits");
    api.wrapsOnce = table.choice<bool>("wraps", {"", "once"});
    if (const auto mounts = table.table("mounts", {"child", "prefix"})) {
      api.mounts = {{}, operands(*mounts, "child"), operands(*mounts, "prefix")};
    }
    if (const toml::node* yields = table.find("yields"); yields != nullptr && !yields->value_or(false)) {
      api.yieldsWith = yields->is_boolean() ? Operands() : operands(table, "yields");
    }
    api.trait = table.choice<Trait>("trait", {"", "clock", "reads", "polls", "exits", "asserts", "escapes", "replaces",
                                              "list", "thread", "throws", "promises", "joins", "limits"});
    api.tickMs = table.number("tick").value_or(1);
    api.cached = table.flag("cached");
    for (const toml::node* node : table.each("decorates")) {
      const Table model(file_, *node, {"entry", "name", "when", "params", "methods", "prefix", "into", "value"});
      api.decorates.push_back({callback(model), model.texts("methods"), operands(model, "prefix"),
                               operands(model, "into"), operands(model, "value")});
    }
  }

  Work readWork(const Table& table) {
    Work work{.kind = table.choice<Work::Kind>("kind", {"scan", "pass", "copy", "move", "sort", "json", "heavy"}),
              .over = operands(table, "over"),
              .cost = table.text("cost"),
              .listsOnly = table.flag("lists"),
              .pairwise = table.flag("pairwise"),
              .does = table.choice<Work::Does>("does", {"parses", "serialises", "copies"}),
              .instead = table.text("instead")};
    if (work.kind == Work::Kind::Heavy && work.cost.empty()) table.fail("heavy work needs `cost`");
    if (work.kind != Work::Kind::Heavy && work.over.empty()) work.over.emplace_back();
    // The language's own costs say what they are the cost of.
    if (table.find("does") == nullptr && !work.cost.starts_with("json-parse"))
      work.does = work.cost == "clone" ? Work::Does::Copies : Work::Does::Serialises;
    return work;
  }

  void readCosts(const Table& table, Api& api) {
    if (const auto work = table.table("work", {"kind", "over", "cost", "lists", "pairwise", "does", "instead"})) {
      api.work = readWork(*work);
    }
    if (const auto blocks = table.table("blocks", {"kind", "instead", "cost", "over", "times"})) {
      api.blocks = {
          blocks->choice<Blocks::Kind>("kind", {"metadata", "file", "network", "database", "process", "wait", "cpu"}),
          blocks->text("instead"), blocks->text("cost"), operands(*blocks, "over"), operands(*blocks, "times")};
    }
    if (const toml::node* pool = table.find("pool"); pool != nullptr && pool->is_table()) {
      const Table job(file_, *pool, {"cost", "over", "times"});
      if (job.text("cost").empty()) job.fail("a pool job needs `cost`");
      api.pool = Pool::Heavy;
      api.job = {job.text("cost"), operands(job, "over"), operands(job, "times")};
    } else {
      api.pool = table.choice<Pool>("pool", {"", "light", "heavy"});
    }
    api.starts = table.choice<Starts>("starts", {"", "thread", "process"});
  }

  void readValidation(const Table& table, Api& api) {
    if (const auto compiles = table.table("compiles", {"pattern", "flags"})) {
      api.compiles = {operands(*compiles, "pattern"), operands(*compiles, "flags")};
    }
    if (const auto matches = table.table("matches", {"pattern", "subject", "whole", "converts", "always"})) {
      api.matches = {operands(*matches, "pattern"), {},
                     operands(*matches, "subject"), matches->flag("whole"),
                     matches->flag("converts"),     matches->flag("always")};
    }
    if (const auto limit =
            table.table("limit", {"name", "bytes", "default", "parses", "follows", "instead", "unless"})) {
      api.limit = {limit->text("name"),   operands(*limit, "bytes"), limit->number("default"),
                   limit->flag("parses"), limit->text("follows"),    limit->text("instead")};
      for (const auto& [name, values] : namedLists(*limit, "unless")) {
        for (const std::string& value : values) api.limit->unless.emplace_back(name, value);
      }
    }
    if (const auto schema = table.table("schema", {"fields", "items", "max", "wraps", "checks", "at", "stops"})) {
      api.schema = {operands(*schema, "fields"), operands(*schema, "items"),  operands(*schema, "max"),
                    operands(*schema, "wraps"),  operands(*schema, "checks"), schema->text("at"),
                    schema->flag("stops")};
    }
  }

  Library& library_;
  std::string_view file_;
  std::string name_;
  bool answers_ = false;
};

void Library::load(std::string_view file, std::string_view text) { Loader(*this, file).load(text); }

}  // namespace stallcheck::models

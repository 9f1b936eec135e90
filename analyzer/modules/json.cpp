// Only RapidJSON's reader is used: the document class of its last release does not compile with Clang 19 or GCC 14.
#include "modules/json.h"

#include <rapidjson/encodedstream.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <span>
#include <utility>

namespace stallcheck::modules {
namespace {

constexpr size_t kMaxDepth = 100;

// NOLINTBEGIN(readability-identifier-naming)
struct TreeBuilder : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
  Json holder;
  std::vector<Json*> open{&holder};
  std::string key;

  Json& add(Json::Kind kind) { return open.back()->children.emplace_back(Json{kind, std::exchange(key, {})}); }
  bool start(Json::Kind kind) {
    open.push_back(&add(kind));
    return open.size() <= kMaxDepth;
  }

  bool Default() {
    add(Json::Kind::Other);
    return true;
  }
  bool String(const char* text, rapidjson::SizeType length, bool /*copy*/) {
    add(Json::Kind::String).text.assign(text, length);
    return true;
  }
  bool Key(const char* text, rapidjson::SizeType length, bool /*copy*/) {
    key.assign(text, length);
    return true;
  }
  bool StartObject() { return start(Json::Kind::Object); }
  bool StartArray() { return start(Json::Kind::Array); }
  bool EndObject(rapidjson::SizeType count) { return EndArray(count); }
  bool EndArray(rapidjson::SizeType /*count*/) {
    open.pop_back();
    return true;
  }
};
// NOLINTEND(readability-identifier-naming)

}  // namespace

const Json& Json::operator[](std::string_view name) const {
  static const Json kAbsent;
  // Of two members with one name, the last counts.
  const auto found = std::ranges::find(children.rbegin(), children.rend(), name, &Json::key);
  return found == children.rend() ? kAbsent : *found;
}

const Json& Json::at(std::string_view path) const {
  const size_t dot = path.find('.');
  return dot == std::string_view::npos ? (*this)[path] : (*this)[path.substr(0, dot)].at(path.substr(dot + 1));
}

std::vector<std::string> Json::texts() const {
  std::vector<std::string> strings;
  for (const Json& value : kind == Kind::String ? std::span(this, 1) : std::span(children)) {
    if (value.kind == Kind::String) std::ranges::replace(strings.emplace_back(value.text), '\\', '/');
  }
  return strings;
}

ParsedJson parseJson(std::string_view text) {
  rapidjson::MemoryStream bytes(text.data(), text.size());
  rapidjson::EncodedInputStream<rapidjson::UTF8<>, rapidjson::MemoryStream> input(bytes);
  TreeBuilder builder;
  const rapidjson::ParseResult result = rapidjson::Reader().Parse < rapidjson::kParseCommentsFlag |
                                        rapidjson::kParseTrailingCommasFlag > (input, builder);
  if (result.Code() == rapidjson::kParseErrorDocumentEmpty) return {};
  if (!result.IsError()) return {.value = std::move(builder.holder.children[0])};
  const std::string_view reason =
      builder.open.size() > kMaxDepth ? "Nested too deeply." : rapidjson::GetParseError_En(result.Code());
  return {.error = reason.substr(0, reason.size() - 1), .errorOffset = result.Offset()};
}

}  // namespace stallcheck::modules

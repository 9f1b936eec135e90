#include "regex/class_parser.h"

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace stallcheck::regex {
namespace {

std::size_t sizeOf(const CharacterClass& value) { return value.characters.ranges().size() + value.strings.size(); }

CharacterClass parseProperty(Reader& reader) {
  const std::size_t start = reader.position() - 1;
  const bool negated = reader.take() == 'P';
  std::string name;
  const bool opened = reader.eat('{');
  while (wordCharacters().contains(reader.peek()) || reader.peek() == '=') name += static_cast<char>(reader.take());
  if (!opened || !reader.eat('}')) reader.fail("invalid Unicode property", start);

  const Folding folding = reader.folding();
  if (auto set = property(name)) {
    if (!negated) return {.characters = withOtherCases(std::move(*set), folding)};
    // Flag v folds before it negates, flag u after.
    if (reader.syntax.setNotation) return {.characters = withOtherCases(std::move(*set), folding).complement()};
    return {.characters = withOtherCases(set->complement(), folding)};
  }
  auto set = reader.syntax.setNotation && !negated ? propertyOfStrings(name) : std::nullopt;
  if (!set) reader.fail("unknown Unicode property", start);
  return {.characters = std::move(*set), .mayHaveStrings = true};
}

// [:alpha:], [.a.] and [=a=] inside a C++ class.
std::optional<CharSet> parsePosixClass(Reader& reader) {
  static const std::map<std::string, CharSet> kClasses = {{"alnum", {{'0', '9'}, {'A', 'Z'}, {'a', 'z'}}},
                                                          {"alpha", {{'A', 'Z'}, {'a', 'z'}}},
                                                          {"blank", {{'\t', '\t'}, {' ', ' '}}},
                                                          {"cntrl", {{0, 0x1F}, {kLastAscii, kLastAscii}}},
                                                          {"d", digits()},
                                                          {"digit", digits()},
                                                          {"graph", {{'!', '~'}}},
                                                          {"lower", {{'a', 'z'}}},
                                                          {"print", {{' ', '~'}}},
                                                          {"punct", {{'!', '/'}, {':', '@'}, {'[', '`'}, {'{', '~'}}},
                                                          {"s", whiteSpace()},
                                                          {"space", whiteSpace()},
                                                          {"upper", {{'A', 'Z'}}},
                                                          {"w", wordCharacters()},
                                                          {"word", wordCharacters()},
                                                          {"xdigit", {{'0', '9'}, {'A', 'F'}, {'a', 'f'}}}};
  if (!reader.syntax.cxx || reader.peek() != '[' || !reader.nextIsOneOf(":.=", 1)) return std::nullopt;
  const std::size_t start = reader.position();
  reader.take();
  const auto mark = static_cast<char>(reader.take());
  const std::string closing{mark, ']'};
  const bool negated = mark == ':' && reader.eat('^');
  Text name(1, reader.take());
  while (wordCharacters().contains(reader.peek())) name += reader.take();
  if (!reader.eat(closing)) {
    reader.rewind(start);
    return std::nullopt;
  }
  if (mark != ':' && name.size() == 1) return CharSet(name[0]);
  const auto known = kClasses.find(toUtf8(name));
  if (known == kClasses.end()) reader.fail("unknown character class", start);
  const CharSet set = withOtherCases(known->second, reader.folding());
  return negated ? set.complement() : set;
}

// One character, which may begin or end a range, or else a class.
struct Operand {
  std::optional<char32_t> character;
  CharacterClass value;
};

class ClassParser {
 public:
  explicit ClassParser(Reader& reader) : reader_(reader), start_(reader.position() - 1) {}

  CharacterClass parse() {
    reader_.descend();
    const bool negated = reader_.eat('^');
    CharacterClass result = reader_.syntax.setNotation ? setExpression() : ranges();
    reader_.ascend();
    if (!negated) return result;
    if (result.mayHaveStrings) reader_.fail("a negated class cannot hold strings", start_);
    return {.characters = result.characters.complement()};
  }

 private:
  CharacterClass ranges() {
    while (!reader_.eat(']')) {
      const std::size_t start = reader_.position();
      Operand first = classAtom();
      if (reader_.peek() != '-' || reader_.peek(1) == ']') {
        add(std::move(first));
        continue;
      }
      reader_.take();
      addRange(std::move(first), classAtom(), start);
    }
    return united();
  }

  Operand classAtom() {
    if (reader_.atEnd()) reader_.fail("`[` is never closed", start_);
    if (auto set = parsePosixClass(reader_)) return {.value = {.characters = std::move(*set)}};
    if (!reader_.eat('\\')) return {.character = reader_.take()};
    if (auto value = parseClassEscape(reader_)) return {.value = std::move(*value)};
    return {.character = reader_.characterEscape(true)};
  }

  CharacterClass setExpression() {
    for (bool isFirst = true; !reader_.eat(']'); isFirst = false) {
      const std::size_t start = reader_.position();
      Operand operand = setOperand();
      if (isFirst && (reader_.startsWith("&&") || reader_.startsWith("--"))) return operation(std::move(operand));
      if (reader_.eat('-')) {
        addRange(std::move(operand), setOperand(), start);
      } else {
        add(std::move(operand));
      }
    }
    return united();
  }

  CharacterClass operation(Operand first) {
    const bool intersects = reader_.peek() == '&';
    CharacterClass result = valueOf(std::move(first));
    while (!reader_.eat(']')) {
      if (!reader_.eat(intersects ? "&&" : "--") || (intersects && reader_.peek() == '&')) {
        reader_.fail("invalid set operation", start_);
      }
      const CharacterClass other = valueOf(setOperand());
      result.characters = result.characters.intersect(intersects ? other.characters : other.characters.complement());
      reader_.countClassWork(sizeOf(result));
      std::erase_if(result.strings, [&](const Text& text) { return other.strings.contains(text) != intersects; });
      if (intersects && !other.mayHaveStrings) result.mayHaveStrings = false;
    }
    return result;
  }

  Operand setOperand() {
    if (reader_.eat('[')) return {.value = parseClass(reader_)};
    if (reader_.eat("\\q{")) return {.value = stringChoice()};
    const std::size_t start = reader_.position();
    if (reader_.eat('\\')) {
      if (auto value = parseClassEscape(reader_)) return {.value = std::move(*value)};
      reader_.rewind(start);
    }
    return {.character = setCharacter()};
  }

  char32_t setCharacter() {
    if (reader_.atEnd()) reader_.fail("`[` is never closed", start_);
    if (reader_.eat('\\')) return reader_.characterEscape(true);
    const bool doubled = reader_.nextIsOneOf("&!#$%*+,.:;<=>?@^`~") && reader_.peek(1) == reader_.peek();
    if (doubled || reader_.nextIsOneOf("()[]{}/-|")) {
      reader_.fail("this character must be escaped in a class with flag v", reader_.position());
    }
    return reader_.take();
  }

  CharacterClass stringChoice() {
    CharacterClass result;
    std::vector<Range> singles;
    for (bool more = true; more; more = reader_.take() == '|') {
      Text text;
      while (!reader_.nextIsOneOf("|}")) text += fold(setCharacter(), reader_.folding());
      if (text.size() == 1) {
        singles.push_back({text[0], text[0]});
      } else {
        result.strings.insert(std::move(text));
      }
    }
    result.characters = withOtherCases(CharSet(std::move(singles)), reader_.folding());
    result.mayHaveStrings = !result.strings.empty();
    return result;
  }

  [[nodiscard]] CharacterClass valueOf(Operand operand) const {
    if (!operand.character) return std::move(operand.value);
    return {.characters = withOtherCases(CharSet(*operand.character), reader_.folding())};
  }

  void addRange(Operand first, Operand last, std::size_t start) {
    if (first.character && last.character) {
      if (*first.character > *last.character) reader_.fail("the range is out of order", start);
      literals_.push_back({*first.character, *last.character});
      return;
    }
    if (reader_.syntax.unicode) reader_.fail("a range must run between two characters", start);
    add(std::move(first));
    add({.character = '-'});
    add(std::move(last));
  }

  void add(Operand operand) {
    if (operand.character) {
      literals_.push_back({*operand.character, *operand.character});
      return;
    }
    const auto ranges = operand.value.characters.ranges();
    folded_.insert(folded_.end(), ranges.begin(), ranges.end());
    union_.strings.merge(operand.value.strings);
    union_.mayHaveStrings = union_.mayHaveStrings || operand.value.mayHaveStrings;
  }

  CharacterClass united() {
    union_.characters = withOtherCases(CharSet(std::move(literals_)), reader_.folding());
    if (!folded_.empty()) union_.characters = union_.characters.unite(CharSet(std::move(folded_)));
    return std::move(union_);
  }

  Reader& reader_;
  std::size_t start_;
  std::vector<Range> literals_;  // still lack their other cases
  std::vector<Range> folded_;
  CharacterClass union_;
};

}  // namespace

CharacterClass parseClass(Reader& reader) {
  CharacterClass result = ClassParser(reader).parse();
  reader.countClassWork(sizeOf(result));
  return result;
}

std::optional<CharacterClass> parseClassEscape(Reader& reader) {
  if (reader.nextIsOneOf("pP") && reader.syntax.unicode) {
    CharacterClass result = parseProperty(reader);
    reader.countClassWork(sizeOf(result));
    return result;
  }
  if (!reader.nextIsOneOf(reader.syntax.cxx ? "dDsSwWhH" : "dDsSwW")) return std::nullopt;
  const bool negated = reader.nextIsOneOf("DSWH");
  CharSet set = reader.nextIsOneOf("dD")   ? digits()
                : reader.nextIsOneOf("sS") ? whiteSpace()
                : reader.nextIsOneOf("wW") ? wordCharacters(reader.folding())
                                           : CharSet{{'\t', '\t'}, {' ', ' '}};
  reader.take();
  return CharacterClass{.characters = negated ? set.complement() : std::move(set)};
}

}  // namespace stallcheck::regex

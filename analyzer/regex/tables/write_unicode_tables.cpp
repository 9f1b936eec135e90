// Runs during the build: writes the definitions of regex/unicode_tables.h from ICU's data.
#include <array>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/uniset.h>
#include <unicode/unistr.h>
#include <unicode/uscript.h>

namespace {

// The binary properties that ECMAScript allows, by their short names.
constexpr std::array kBinaryProperties = {
    "AHex",  "Alpha",   "Bidi_C", "Bidi_M",  "CI",     "Cased", "CWCF",    "CWCM",   "CWKCF", "CWL",
    "CWT",   "CWU",     "Dash",   "DI",      "Dep",    "Dia",   "Emoji",   "EComp",  "EMod",  "EBase",
    "EPres", "ExtPict", "Ext",    "Gr_Base", "Gr_Ext", "Hex",   "IDSB",    "IDST",   "IDC",   "IDS",
    "Ideo",  "Join_C",  "LOE",    "Lower",   "Math",   "NChar", "Pat_Syn", "Pat_WS", "QMark", "Radical",
    "RI",    "STerm",   "SD",     "Term",    "UIdeo",  "Upper", "VS",      "WSpace", "XIDC",  "XIDS"};
constexpr int kMostAliases = 4;
constexpr UChar32 kLastUnit = 0xFFFF;
constexpr UChar32 kLastAscii = 0x7F;

class PropertyTable {
 public:
  void addBinary(UProperty property, const std::string& prefix) {
    add(prefix, valuesOf(property, 1), [&](UPropertyNameChoice choice) { return u_getPropertyName(property, choice); });
  }

  void addValue(UProperty property, std::int32_t value, const std::string& prefix) {
    const UProperty naming = property == UCHAR_SCRIPT_EXTENSIONS ? UCHAR_SCRIPT : property;
    const icu::UnicodeSet set = valuesOf(property, value);
    if (set.isEmpty() != 0) return;
    add(prefix, set, [&](UPropertyNameChoice choice) { return u_getPropertyValueName(naming, value, choice); });
  }

  void addNamed(const char* name, const icu::UnicodeSet& set) {
    add("", set, [&](UPropertyNameChoice) { return name; });
  }

  static icu::UnicodeSet valuesOf(UProperty property, std::int32_t value) {
    UErrorCode status = U_ZERO_ERROR;
    icu::UnicodeSet set;
    set.applyIntPropertyValue(property, value, status);
    if (U_FAILURE(status) != 0) throw std::runtime_error(u_errorName(status));
    return set;
  }

  void write(std::ostream& out) const {
    out << "constexpr Range kRanges[] = {\n";
    for (const auto& [first, last] : ranges_) out << '{' << first << ',' << last << "},\n";
    out << "};\nconstexpr PropertyRow kProperties[] = {\n";
    for (const auto& [name, span] : rows_) out << "{\"" << name << "\"," << span.first << ',' << span.second << "},\n";
    out << "};\n";
  }

 private:
  template <class Namer>
  void add(const std::string& prefix, const icu::UnicodeSet& set, Namer nameOf) {
    for (int choice = 0; choice < kMostAliases; ++choice) {
      const char* name = nameOf(static_cast<UPropertyNameChoice>(choice));
      if (name != nullptr) rows_[prefix + name] = {ranges_.size(), set.getRangeCount()};
    }
    for (int i = 0; i < set.getRangeCount(); ++i) ranges_.emplace_back(set.getRangeStart(i), set.getRangeEnd(i));
  }

  std::vector<std::pair<UChar32, UChar32>> ranges_;
  std::map<std::string, std::pair<std::size_t, int>> rows_;
};

void writeProperties(std::ostream& out) {
  PropertyTable table;
  for (const char* name : kBinaryProperties) table.addBinary(u_getPropertyEnum(name), "");
  for (int property = UCHAR_BASIC_EMOJI; property <= UCHAR_RGI_EMOJI; ++property) {
    table.addBinary(static_cast<UProperty>(property), "strings=");
  }
  table.addNamed("Any", icu::UnicodeSet(0, UCHAR_MAX_VALUE));
  table.addNamed("ASCII", icu::UnicodeSet(0, kLastAscii));
  table.addNamed("Assigned", PropertyTable::valuesOf(UCHAR_GENERAL_CATEGORY, U_UNASSIGNED).complement());
  for (int category = 0; category <= u_getIntPropertyMaxValue(UCHAR_GENERAL_CATEGORY); ++category) {
    table.addValue(UCHAR_GENERAL_CATEGORY_MASK, 1 << category, "gc=");
  }
  for (const char* group : {"L", "LC", "M", "N", "P", "S", "Z", "C"}) {
    table.addValue(UCHAR_GENERAL_CATEGORY_MASK, u_getPropertyValueEnum(UCHAR_GENERAL_CATEGORY_MASK, group), "gc=");
  }
  for (int script = 0; script <= u_getIntPropertyMaxValue(UCHAR_SCRIPT); ++script) {
    table.addValue(UCHAR_SCRIPT, script, "sc=");
    table.addValue(UCHAR_SCRIPT_EXTENSIONS, script, "scx=");
  }
  table.write(out);
}

// ECMAScript's Canonicalize without the flags u and v.
UChar32 legacyCanonical(UChar32 c) {
  icu::UnicodeString upper(c);
  upper.toUpper(icu::Locale::getRoot());
  if (upper.length() != 1 || (c > kLastAscii && upper[0] <= kLastAscii)) return c;
  return upper[0];
}

UChar32 unicodeCanonical(UChar32 c) { return u_foldCase(c, U_FOLD_CASE_DEFAULT); }

void writeCases(std::ostream& out, const char* name, UChar32 last, UChar32 (*canonical)(UChar32)) {
  std::map<UChar32, std::vector<UChar32>> families;
  for (UChar32 c = 0; c <= last; ++c) {
    if (u_hasBinaryProperty(c, UCHAR_CASE_SENSITIVE) != 0) families[canonical(c)].push_back(c);
  }
  std::map<UChar32, std::pair<UChar32, std::size_t>> next;
  for (const auto& [key, family] : families) {
    if (family.size() == 1) continue;
    for (std::size_t i = 0; i < family.size(); ++i) next[family[i]].first = family[(i + 1) % family.size()];
  }
  std::size_t row = 0;
  for (auto& [c, entry] : next) entry.second = row++;
  out << "constexpr CaseRow " << name << "[] = {\n";
  for (const auto& [c, entry] : next) out << '{' << c << ',' << next.at(entry.first).second << "},\n";
  out << "};\n";
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: write_unicode_tables OUTPUT");
  std::ofstream out;
  out.exceptions(std::ios::failbit | std::ios::badbit);
  out.open(argv[1]);
  out << "#include \"regex/unicode_tables.h\"\nnamespace stallcheck::regex {\n";
  writeProperties(out);
  writeCases(out, "kLegacyCases", kLastUnit, legacyCanonical);
  writeCases(out, "kUnicodeCases", UCHAR_MAX_VALUE, unicodeCanonical);
  out << "constinit const UnicodeTables kUnicodeTables{kRanges, kProperties, kLegacyCases, kUnicodeCases};\n}\n";
  out.close();
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

// The first byte chooses the flags and the dialect, and whether to judge the pattern too; the rest is the pattern.
#include <array>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "regex/parser.h"
#include "regex/verdict.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace stallcheck::regex;
  constexpr std::array kFlags = {"", "i", "gm", "sy", "u", "iu", "v", "iv"};
  if (size == 0) return 0;
  const std::string_view source(reinterpret_cast<const char*>(data) + 1, size - 1);
  const char* flags = kFlags[data[0] % kFlags.size()];
  const Dialect dialect = (data[0] & 8U) != 0 ? Dialect::Cxx : Dialect::JavaScript;
  try {
    parse(source, flags, dialect);
  } catch (const InvalidPattern& error) {
    if (error.span.begin > error.span.end || error.span.end > source.size()) std::abort();
    return 0;
  } catch (const PatternTooComplex&) {
    return 0;
  }
  if ((data[0] & 16U) == 0) return 0;

  const Verdict verdict = judge(source, flags, (data[0] & 32U) != 0 ? Use::Whole : Use::Search, dialect);
  if (verdict.status == Status::Invalid || decode(encode(verdict)) != verdict) std::abort();
  if (!verdict.slow()) return 0;
  const bool marksFault = verdict.faultBegin < verdict.faultEnd && verdict.faultEnd <= source.size();
  if (!marksFault || verdict.witness.pumps.empty() || !(verdict.lengthFor(1e9) > 0)) std::abort();
  return 0;
}

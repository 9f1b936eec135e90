#include "js/literals.h"

#include <utf8cpp/utf8/unchecked.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <limits>

namespace stallcheck::js {
namespace {

uint32_t takeDigits(std::string_view& text, size_t most, int base) {
  uint32_t value = 0;
  const std::string_view digits = text.substr(0, most);
  const char* end = std::from_chars(digits.begin(), digits.end(), value, base).ptr;
  text.remove_prefix(static_cast<size_t>(end - text.data()));
  return value;
}

// `text` starts after `\u`. Half a surrogate pair has no UTF-8 form, and becomes U+FFFD.
uint32_t takeUnicodeEscape(std::string_view& text) {
  uint32_t code = 0;
  if (text.starts_with('{')) {
    text.remove_prefix(1);
    code = takeDigits(text, text.size(), 16);
    if (text.starts_with('}')) text.remove_prefix(1);
  } else {
    code = takeDigits(text, 4, 16);
  }
  if (code >> 10U == 0xD800 >> 10U && text.starts_with("\\u")) {
    std::string_view rest = text.substr(2);
    const uint32_t low = takeDigits(rest, 4, 16);
    if (low >> 10U == 0xDC00 >> 10U) {
      text = rest;
      return 0x10000 + ((code & 0x3FFU) << 10U) + (low & 0x3FFU);
    }
  }
  return code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF) ? 0xFFFD : code;
}

// `text` starts after the backslash.
void takeEscape(std::string_view& text, std::string& out) {
  constexpr std::string_view kLetters = "bfnrtv";
  constexpr std::string_view kControls = "\b\f\n\r\t\v";
  const char first = text[0];
  if (first >= '0' && first <= '7') {
    utf8::unchecked::append(takeDigits(text, first <= '3' ? 3 : 2, 8), std::back_inserter(out));
    return;
  }
  text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  if (first == 'x' || first == 'u') {
    utf8::unchecked::append(first == 'x' ? takeDigits(text, 2, 16) : takeUnicodeEscape(text), std::back_inserter(out));
  } else if (const size_t letter = kLetters.find(first); letter != std::string_view::npos) {
    out += kControls[letter];
  } else if (first != '\n' && first != '\r') {
    out += first;
  }
}

}  // namespace

std::string decodeEscapes(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const char byte = text[0];
    text.remove_prefix(1);
    if (byte == '\\' && !text.empty()) {
      takeEscape(text, out);
    } else if (byte != '\r') {
      out += byte;
    } else if (!text.starts_with('\n')) {
      out += '\n';
    }
  }
  return out;
}

double numberValue(std::string_view literal) {
  std::string digits(literal);
  std::erase(digits, '_');
  if (digits.size() > 1 && digits[0] == '0') {
    const bool legacyOctal = digits.find_first_not_of("01234567") == std::string::npos;
    const size_t prefix = std::string_view("bBoOxX").find(digits[1]);
    if (legacyOctal || prefix != std::string_view::npos) {
      const int base = legacyOctal ? 8 : prefix < 2 ? 2 : prefix < 4 ? 8 : 16;
      return static_cast<double>(std::strtoull(digits.c_str() + (legacyOctal ? 1 : 2), nullptr, base));
    }
  }
  // Out of range leaves the value as it is.
  double value = digits.find('-') == std::string::npos ? std::numeric_limits<double>::infinity() : 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

}  // namespace stallcheck::js

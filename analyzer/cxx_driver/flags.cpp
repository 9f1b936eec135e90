#include "cxx_driver/flags.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

#include "cxx_driver/files.h"

namespace stallcheck::cxx_driver {
namespace {

using namespace std::string_view_literals;

constexpr int kMaxResponseFileDepth = 8;

// Their value follows, joined or as the next word.
constexpr std::array kKeptWithValue{"-isystem"sv, "-iquote"sv, "-idirafter"sv, "-isysroot"sv, "-imacros"sv,
                                    "-I"sv,       "-D"sv,      "-U"sv,         "--sysroot"sv};
// The next word is their value, and may itself look like a flag.
constexpr std::array kDroppedWithValue{"-o"sv,          "-MF"sv,    "-MT"sv,          "-MQ"sv,  "-Xlinker"sv,
                                       "-Xassembler"sv, "-mllvm"sv, "-include-pch"sv, "-load"sv};
constexpr std::array kKept{"-nostdinc"sv,       "-nostdinc++"sv,   "-pthread"sv,      "-fPIC"sv,
                           "-fpic"sv,           "-fPIE"sv,         "-fpie"sv,         "-fms-extensions"sv,
                           "-funsigned-char"sv, "-fsigned-char"sv, "-fchar8_t"sv,     "-fno-char8_t"sv,
                           "-fno-exceptions"sv, "-fno-rtti"sv,     "-fblocks"sv,      "-ffreestanding"sv,
                           "-maes"sv,           "-mpclmul"sv,      "-stdlib=libc++"sv};
constexpr std::array kKeptPrefixes{"-msse"sv, "-mssse"sv, "-mavx"sv};

// Asio turns its coroutines on for GCC but not for Clang with libstdc++, and Boost 1.74's then forgets <utility>.
constexpr std::array kAsioCoroutines{"-DASIO_HAS_CO_AWAIT=1"sv,
                                     "-DASIO_HAS_STD_COROUTINE=1"sv,
                                     "-DBOOST_ASIO_HAS_CO_AWAIT=1"sv,
                                     "-DBOOST_ASIO_HAS_STD_COROUTINE=1"sv,
                                     "-include"sv,
                                     "utility"sv};

bool isAmong(std::string_view word, std::span<const std::string_view> names) {
  return std::ranges::find(names, word) != names.end();
}

bool startsWithAny(std::string_view word, std::span<const std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return word.starts_with(prefix); });
}

void expand(std::span<const std::string> words, const std::filesystem::path& directory, int depth,
            std::vector<std::string>& into) {
  for (const std::string& word : words) {
    if (!word.starts_with('@')) {
      into.push_back(word);
    } else if (depth < kMaxResponseFileDepth) {
      expand(splitCommand(readFile(directory / word.substr(1)).value_or("")), directory, depth + 1, into);
    }
  }
}

// Flags that were addressed to the compiler's inner stages mean the same without the wrapping.
std::vector<std::string> unwrapped(std::span<const std::string> words) {
  std::vector<std::string> plain;
  for (const std::string& word : words) {
    if (word == "-Xclang" || word == "-Xpreprocessor") continue;
    plain.push_back(word.starts_with("-Wp,-D") || word.starts_with("-Wp,-U") ? word.substr(4) : word);
  }
  return plain;
}

bool hasCoroutines(std::string_view standard) { return standard.find("++2") != std::string_view::npos; }

}  // namespace

std::vector<std::string> splitCommand(std::string_view command) {
  std::vector<std::string> words;
  bool inWord = false;
  char quote = 0;
  for (size_t at = 0; at < command.size(); ++at) {
    const char letter = command[at];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0) {
      inWord = false;
      continue;
    }
    if (!inWord) words.emplace_back();
    inWord = true;
    const bool escapes = letter == '\\' && quote != '\'' && at + 1 < command.size() &&
                         (quote == 0 || "\"\\$`"sv.find(command[at + 1]) != std::string_view::npos);
    if (escapes) {
      words.back() += command[++at];
    } else if (quote == 0 && (letter == '"' || letter == '\'')) {
      quote = letter;
    } else if (letter == quote) {
      quote = 0;
    } else {
      words.back() += letter;
    }
  }
  return words;
}

std::vector<std::string> expandResponseFiles(std::span<const std::string> words,
                                             const std::filesystem::path& directory) {
  std::vector<std::string> expanded;
  expand(words, directory, 0, expanded);
  return expanded;
}

std::vector<std::string> clangArguments(std::span<const std::string> words, Dialect dialect, bool newestStandard) {
  const std::vector<std::string> plain = unwrapped(words);
  std::vector<std::string> kept;
  std::string standard;
  for (size_t at = 0; at < plain.size(); ++at) {
    const std::string& word = plain[at];
    const bool hasNext = at + 1 < plain.size();
    if (isAmong(word, kDroppedWithValue)) {
      ++at;
    } else if (word.starts_with("-x")) {
      const std::string language = word == "-x" && hasNext ? plain[++at] : word.substr(2);
      if (language.starts_with("c")) dialect = language.starts_with("c++") ? Dialect::Cxx : Dialect::C;
    } else if (word.starts_with("-std=") || word.starts_with("--std=")) {
      standard = word;
    } else if (word == "-include") {
      // Past the driver, which would take a precompiled header that lies beside the file.
      if (hasNext) kept.insert(kept.end(), {"-Xclang", word, "-Xclang", plain[++at]});
    } else if (isAmong(word, kKeptWithValue)) {
      if (hasNext) kept.insert(kept.end(), {word, plain[++at]});
    } else if (startsWithAny(word, kKeptWithValue) || isAmong(word, kKept) || startsWithAny(word, kKeptPrefixes)) {
      kept.push_back(word);
    }
  }

  const bool isCxx = dialect == Dialect::Cxx;
  // One compile_flags.txt serves the sources of both languages.
  if ((standard.find("++") != std::string::npos) != isCxx) standard.clear();
  if (standard.empty() && isCxx && newestStandard) standard = "-std=gnu++20";
  std::vector<std::string> arguments{"-x", isCxx ? "c++" : "c"};
  if (!standard.empty()) arguments.push_back(standard);
  if (hasCoroutines(standard)) arguments.insert(arguments.end(), kAsioCoroutines.begin(), kAsioCoroutines.end());
  arguments.insert(arguments.end(), kept.begin(), kept.end());
  return arguments;
}

}  // namespace stallcheck::cxx_driver

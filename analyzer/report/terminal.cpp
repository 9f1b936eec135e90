#include "report/terminal.h"

#include <fmt/format.h>

#include <array>

namespace stallcheck::report {
namespace {

bool isHiddenControl(char32_t character) {
  const auto within = [&](char32_t first, char32_t last) { return character >= first && character <= last; };
  return character < ' ' || within(0x7F, 0x9F) || character == 0x061C || within(0x200E, 0x200F) ||
         within(0x2028, 0x202E) || within(0x2066, 0x2069) || character == 0xFEFF;
}

// Accents, joiners and variation selectors.
bool takesNoCell(char32_t character) {
  return (character >= 0x0300 && character <= 0x036F) || (character >= 0x200B && character <= 0x200D) ||
         (character >= 0xFE00 && character <= 0xFE0F);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    // The runners of GitHub and Azure take `##[` for the start of a command, wherever it stands in a line.
    if (text.front() == '[' && result.ends_with("##")) {
      result += "\\u{5b}";
      text.remove_prefix(1);
      continue;
    }
    if (text.front() >= ' ' && text.front() <= '~') {
      result += text.front();
      text.remove_prefix(1);
      continue;
    }
    const std::string_view before = text;
    const char32_t character = source::takeCharacter(text);
    if (const size_t common = std::u32string_view(U"\t\n\r").find(character); common != std::string_view::npos) {
      result += {'\\', std::string_view("tnr")[common]};
    } else if (isHiddenControl(character)) {
      result += fmt::format("\\u{{{:x}}}", static_cast<uint32_t>(character));
    } else {
      result += character == source::kReplacementCharacter ? "\uFFFD" : before.substr(0, before.size() - text.size());
    }
  }
  return result;
}

size_t widthOf(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t character = source::takeCharacter(text);
    const std::string_view bytes = before.substr(0, before.size() - text.size());
    if (bytes.size() == 1) {
      ++width;
    } else if (!takesNoCell(character)) {
      // fmt knows which characters are wide, and shows it by how it pads them.
      width += fmt::formatted_size("{:2}", bytes) == bytes.size() ? 2 : 1;
    }
  }
  return width;
}

std::string padded(std::string_view text, size_t width) {
  return std::string(text).append(width - std::min(width, widthOf(text)), ' ');
}

std::string shortened(std::string_view text, size_t characters) {
  std::string_view rest = text;
  for (size_t kept = 0; kept < characters && !rest.empty(); ++kept) source::takeCharacter(rest);
  return std::string(text.substr(0, text.size() - rest.size())) + (rest.empty() ? "" : "…");
}

Ink inkOf(Severity severity) {
  if (severity == Severity::Error) return Ink::Error;
  return severity == Severity::Warning ? Ink::Warning : Ink::Note;
}

std::string Terminal::paint(Ink ink, std::string_view text) const {
  constexpr std::array kCodes{"1;31", "1;33", "1;36", "1;34", "1", "2"};
  return color ? fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<size_t>(ink)), text) : std::string(text);
}

std::string Terminal::file(std::string_view name) const {
  std::string way = wayToRoot;
  for (std::string_view folder = folderInRoot; !folder.empty();) {
    const std::string_view part = folder.substr(0, folder.find('/') + 1);
    if (way.empty() && name.starts_with(part)) {
      name.remove_prefix(part.size());
    } else {
      way += "../";
    }
    folder.remove_prefix(part.size());
  }
  return printable(way.append(name));
}

std::string Terminal::place(const Place& place) const {
  return fmt::format("{}:{}:{}", file(place.file), place.begin.line, place.begin.column);
}

}  // namespace stallcheck::report

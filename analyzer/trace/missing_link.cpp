#include "trace/missing_link.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "report/json_values.h"

namespace stallcheck::trace {
namespace {

// The user is told to put the real figure in its place.
constexpr int kExampleSize = 100'000;
constexpr uint32_t kLinesBack = 10;

// A string of JSON is one of TOML too.
std::string tomlString(std::string_view text) {
  return report::Json(text).dump(-1, ' ', false, report::Json::error_handler_t::replace);
}

bool isName(std::string_view text) {
  const auto isLetter = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '$';
  };
  return !text.empty() && std::ranges::all_of(text, isLetter);
}

std::string_view lastPartOf(std::string_view name) { return name.substr(name.rfind('.') + 1); }

std::string packageOf(std::string_view file) {
  constexpr std::string_view kFolder = "node_modules/";
  file.remove_prefix(file.rfind(kFolder) + kFolder.size());
  return std::string(file.substr(0, file.find('/', file.starts_with('@') ? file.find('/') + 1 : 0)));
}

MissingLink unknownCaller(const Frame& frame) {
  return {"caller",
          fmt::format("no entry point is known to reach {} in {}; if it is exported, add this to stallcheck.toml",
                      frame.function.empty() ? "the function" : "`" + frame.function + "`", frame.file),
          fmt::format("entry = [{}]\n", tomlString("/" + frame.file))};
}

// A frame has the name that the package uses inside, so it counts only when the caller's line has it too.
std::string stepsTo(std::string_view name, std::string_view callersLine) {
  const size_t at = isName(name) ? callersLine.find(fmt::format("{}(", name)) : std::string_view::npos;
  if (at == std::string_view::npos) return "{,*}";
  const bool isMethod = callersLine.substr(0, at).ends_with('.');
  return isMethod ? fmt::format("{{{0},().{0},*().{0}}}", name) : fmt::format("{{,{}}}", name);
}

MissingLink libraryWithNoCost(const Frame& callee, std::string_view callersLine) {
  const std::string package = packageOf(callee.file);
  const std::string path = package + ":" + stepsTo(lastPartOf(callee.function), callersLine);
  return {"cost",
          fmt::format("this call of `{}` has no known cost; list a file like this under `models` in stallcheck.toml",
                      package),
          fmt::format("version = 1\nlibrary = {}\n\n[[api]]\npath = {}\nblocks = {{ kind = \"cpu\" }}\n",
                      tomlString(package), tomlString(path))};
}

// `why` tells of each piece of work on a line in these words.
constexpr std::string_view kWork = "goes through ";
constexpr std::string_view kOfUnknownSize = "`: of unknown size";

bool isWork(const report::Step& step) { return step.message.starts_with(kWork); }

std::optional<MissingLink> unknownSize(const report::Why& why) {
  for (const report::Step& step : why.sizes) {
    const size_t end = step.message.find(kOfUnknownSize);
    if (!isWork(step) || end == std::string::npos) continue;
    const std::string subject = step.message.substr(kWork.size() + 1, end - kWork.size() - 1);
    if (!isName(lastPartOf(subject))) continue;
    return MissingLink{"size",
                       fmt::format("the size of `{}` is not known; add its real maximum to stallcheck.toml", subject),
                       fmt::format("[sizes]\n{} = {}\n", tomlString(lastPartOf(subject)), kExampleSize)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<MissingLink> missingLinkOf(const Stall& stall, const Why& why, const TextOf& textOf) {
  std::vector<std::pair<const Frame*, report::Why>> own;
  for (const Frame& frame : stall.stack) {
    if (std::optional<report::Why> answer = frame.isInPackage() ? std::nullopt : why(frame.file, frame.line))
      own.emplace_back(&frame, std::move(*answer));
  }
  if (own.empty()) return std::nullopt;

  // The way in is lost at the outermost of the frames that are not reached.
  const auto reached = std::ranges::find_if(own, [](const auto& one) { return one.second.entry.has_value(); });
  if (reached != own.begin()) return unknownCaller(*std::prev(reached)->first);

  const auto& [innermost, answer] = own.front();
  const Frame* callee = innermost == stall.stack.data() ? nullptr : innermost - 1;
  if (callee != nullptr && callee->isInPackage() && stall.fingerprint.empty() &&
      std::ranges::none_of(answer.sizes, isWork)) {
    const source::Text& text = textOf(innermost->file);
    return libraryWithNoCost(*callee, innermost->line <= text.lineCount() ? text.lineText(innermost->line) : "");
  }
  // The time of a loop is often charged to a line of its body.
  for (const auto& [frame, _] : own) {
    for (uint32_t line = frame->line; line >= std::max(frame->functionLine, 1U) && frame->line - line <= kLinesBack;
         --line) {
      const std::optional<report::Why> above = why(frame->file, line);
      if (std::optional<MissingLink> link = above ? unknownSize(*above) : std::nullopt) return link;
    }
  }
  return std::nullopt;
}

}  // namespace stallcheck::trace

#include "fix/stored.h"

#include "support/bytes.h"

namespace stallcheck::fix {
namespace {

// A fix with no edits stands for none.
void transferFixes(auto& stream, auto& fixes) {
  stream.records(fixes, [&](auto& fix) {
    stream.value(fix.safe);
    stream.array(fix.message);
    stream.records(fix.edits, [&](auto& edit) {
      stream.value(edit.place.span);
      stream.array(edit.text);
    });
  });
}

}  // namespace

std::string keyOfFixes(std::span<report::Finding* const> findings) {
  std::string bytes = "fixes ";
  ByteWriter key(bytes);
  key.array(findings[0]->place.file);
  key.array(findings[0]->place.text->bytes());
  for (const report::Finding* finding : findings) {
    key.array(finding->rule);
    key.value(finding->severity);
    key.value(finding->place.span.begin);
    key.value(finding->scansArray);
  }
  return bytes;
}

std::string encodeFixes(std::span<report::Finding* const> findings) {
  std::vector<report::Fix> fixes;
  for (const report::Finding* finding : findings) fixes.push_back(finding->fix.value_or(report::Fix()));
  std::string bytes;
  ByteWriter writer(bytes);
  transferFixes(writer, fixes);
  return bytes;
}

bool decodeFixes(std::string_view bytes, std::span<report::Finding* const> findings) {
  std::vector<report::Fix> fixes;
  ByteReader reader(bytes);
  transferFixes(reader, fixes);
  if (!reader.usedExactly() || fixes.size() != findings.size()) return false;
  for (size_t index = 0; index < fixes.size(); ++index) {
    for (report::Edit& edit : fixes[index].edits) edit.place = findings[index]->place.at(edit.place.span);
    if (!fixes[index].edits.empty()) findings[index]->fix = std::move(fixes[index]);
  }
  return true;
}

}  // namespace stallcheck::fix

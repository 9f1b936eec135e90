#include "cxx_driver/unit_report.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "cache/cache.h"

namespace stallcheck::cxx_driver {
namespace {

constexpr std::string_view kMagic = "stallcheck unit 1\n";

}  // namespace

template <class Archive>
void serialize(Archive& archive, UnitReport::Input& input) {
  archive(input.path, input.digest);
}

template <class Archive>
void serialize(Archive& archive, UnitReport::File& file) {
  archive(file.path, file.module);
}

std::string digestOf(std::string_view content) { return cache::toHex(cache::keyOf({"cxx-content", content})); }

std::string encode(const UnitReport& report) {
  std::ostringstream bytes;
  bytes << kMagic;
  cereal::BinaryOutputArchive archive(bytes);
  archive(report.inputs, report.files);
  return std::move(bytes).str();
}

std::optional<UnitReport> decode(std::string_view bytes) {
  if (!bytes.starts_with(kMagic)) return std::nullopt;
  std::istringstream stream(std::string(bytes.substr(kMagic.size())));
  UnitReport report;
  try {
    cereal::BinaryInputArchive archive(stream);
    archive(report.inputs, report.files);
  } catch (const std::exception&) {
    return std::nullopt;
  }
  return report;
}

}  // namespace stallcheck::cxx_driver

#include "regex/verdict.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include <cereal/archives/binary.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

namespace stallcheck::regex {

template <class Archive>
void serialize(Archive& archive, Pump& pump) {  // NOLINT(misc-use-internal-linkage): cereal finds it by ADL
  archive(pump.prefix, pump.pump);
}

template <class Archive>
void serialize(Archive& archive, Verdict& v) {  // NOLINT(misc-use-internal-linkage)
  archive(v.status, v.degree, v.message, v.advice, v.witness.pumps, v.witness.suffix, v.faultBegin, v.faultEnd,
          v.searchLoopOnly, v.scale, v.base, v.fixedLength);
}

std::string Verdict::growth() const {
  if (status == Status::Exponential) return "2^n";
  return status == Status::Polynomial ? "n^" + std::to_string(degree) : "n";
}

double Verdict::stepsAt(double length) const {
  const double pumped = std::max(length - fixedLength, 0.0);
  return scale * (status == Status::Exponential ? std::pow(base, pumped) : std::pow(pumped, degree));
}

double Verdict::lengthFor(double steps) const {
  const double factor = std::max(steps / scale, 1.0);
  const double pumped =
      status == Status::Exponential ? std::log(factor) / std::log(base) : std::pow(factor, 1.0 / degree);
  return fixedLength + pumped;
}

std::string encode(const Verdict& verdict) {
  std::ostringstream out;
  cereal::BinaryOutputArchive{out}(verdict);
  return std::move(out).str();
}

std::optional<Verdict> decode(std::string_view bytes) {
  std::istringstream in{std::string(bytes)};
  Verdict verdict;
  try {
    cereal::BinaryInputArchive{in}(verdict);
  } catch (const std::exception&) {
    return std::nullopt;
  }
  if (verdict.status > Status::TooComplex || in.peek() != std::istringstream::traits_type::eof()) return std::nullopt;
  return verdict;
}

}  // namespace stallcheck::regex

#pragma once

#include <cstdint>
#include <memory>
#include <vector>

struct TSLanguage;

namespace stallcheck::js {

// A copy of a grammar with its whole parse table unpacked. Most states are shipped as lists that the runtime searches
// on every step, which costs a tenth of a parse; unpacking takes a few milliseconds and megabytes.
class DenseLanguage {
 public:
  explicit DenseLanguage(const TSLanguage& packed);
  DenseLanguage(const DenseLanguage&) = delete;
  DenseLanguage& operator=(const DenseLanguage&) = delete;
  ~DenseLanguage();

  [[nodiscard]] const TSLanguage* get() const { return language_.get(); }

 private:
  std::unique_ptr<TSLanguage> language_;
  std::vector<uint16_t> table_;  // by state, then by symbol
};

}  // namespace stallcheck::js

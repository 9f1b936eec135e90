#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

namespace stallcheck::js {

// While an Arena lives, everything that tree-sitter allocates on its thread comes from it and ends with it, so neither
// the parser nor the tree needs deleting node by node.
class Arena {
 public:
  Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  // The sum of all requests so far, a measure of the parser's work.
  [[nodiscard]] size_t requestedBytes() const { return requestedBytes_; }

  void* allocate(size_t bytes);
  void* reallocate(void* memory, size_t bytes);
  void release(void* memory);

 private:
  // Stands before each allocation, and chains it once released.
  union Header {
    size_t sizeClass;
    Header* nextFree;
  };
  struct FreeBlock {
    void operator()(Header* block) const;
  };

  Header* takeBlock(size_t words);

  std::array<Header*, 128> free_{};  // by size class
  Header* next_ = nullptr;
  size_t wordsLeft_ = 0;
  size_t requestedBytes_ = 0;
  std::vector<std::unique_ptr<Header, FreeBlock>> blocks_;
};

}  // namespace stallcheck::js

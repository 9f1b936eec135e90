#include "js/arena.h"

#include <tree_sitter/api.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <new>

namespace stallcheck::js {
namespace {

constexpr size_t kWord = sizeof(void*);
// Up to this many words, each size is a class of its own. Larger ones are rounded up to a power of two.
constexpr size_t kSmallWords = 64;
// Under malloc's threshold for mmap, so that the next file reuses the pages.
constexpr size_t kBlockWords = 8192;

thread_local Arena* current = nullptr;

size_t classOf(size_t words) { return words <= kSmallWords ? words : kSmallWords + std::bit_width(words - 1); }
size_t wordsOf(size_t sizeClass) {
  return sizeClass <= kSmallWords ? sizeClass : size_t{1} << (sizeClass - kSmallWords);
}

void installAllocator() {
  ts_set_allocator(
      [](size_t bytes) { return current->allocate(bytes); },
      [](size_t count, size_t size) { return std::memset(current->allocate(count * size), 0, count * size); },
      [](void* memory, size_t bytes) { return current->reallocate(memory, bytes); },
      [](void* memory) { current->release(memory); });
}

}  // namespace

Arena::Arena() {
  static std::once_flag installed;
  std::call_once(installed, installAllocator);
  current = this;
}

Arena::~Arena() { current = nullptr; }

void Arena::FreeBlock::operator()(Header* block) const { ::operator delete(block); }

Arena::Header* Arena::takeBlock(size_t words) {
  return blocks_.emplace_back(static_cast<Header*>(::operator new(words * kWord))).get();
}

void* Arena::allocate(size_t bytes) {
  requestedBytes_ += bytes;
  const size_t sizeClass = classOf((bytes + kWord - 1) / kWord);
  const size_t words = wordsOf(sizeClass) + 1;
  Header* header = free_[sizeClass];
  if (header != nullptr) {
    free_[sizeClass] = header->nextFree;
  } else if (words > kBlockWords / 8) {
    header = takeBlock(words);
  } else {
    if (words > wordsLeft_) {
      next_ = takeBlock(kBlockWords);
      wordsLeft_ = kBlockWords;
    }
    header = next_;
    next_ += words;
    wordsLeft_ -= words;
  }
  header->sizeClass = sizeClass;
  return header + 1;
}

void* Arena::reallocate(void* memory, size_t bytes) {
  if (memory == nullptr) return allocate(bytes);
  const size_t capacity = wordsOf(static_cast<Header*>(memory)[-1].sizeClass) * kWord;
  if (bytes <= capacity) return memory;
  void* larger = std::memcpy(allocate(bytes), memory, capacity);
  release(memory);
  return larger;
}

void Arena::release(void* memory) {
  if (memory == nullptr) return;
  Header* header = static_cast<Header*>(memory) - 1;
  Header*& list = free_[header->sizeClass];
  header->nextFree = list;
  list = header;
}

}  // namespace stallcheck::js

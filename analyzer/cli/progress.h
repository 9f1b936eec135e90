#pragma once

#include <chrono>
#include <condition_variable>
#include <ctime>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace stallcheck::cli {

// A line on standard error, drawn once a run has passed a second and wiped when this is destroyed.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  // Thread-safe.
  void count(size_t done, size_t total);

 private:
  void draw();

  std::mutex lock_;
  std::condition_variable stopping_;
  bool stopped_ = false;
  size_t done_ = 0;
  size_t total_ = 0;
  std::thread drawer_;
};

class Timings {
 public:
  void endStage(std::string_view name);
  [[nodiscard]] std::string render() const;

 private:
  struct Moment {
    std::string stage;  // the one that ended then
    std::chrono::steady_clock::time_point wall = std::chrono::steady_clock::now();
    std::clock_t processor = std::clock();
  };
  std::vector<Moment> moments_ = std::vector<Moment>(1);
};

}  // namespace stallcheck::cli

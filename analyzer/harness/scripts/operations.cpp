// Usage: PROGRAM KEY. Times one operation of the [cxx] table in rules/costs.toml, once, and prints nanoseconds for each
// unit. `measure --calibrate` compiles this with the user's compiler; it is no part of our own build.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <numeric>
#include <random>
#include <regex>
#include <string>
#include <thread>
#include <vector>

#if __has_include(<nlohmann/json.hpp>)
#include <nlohmann/json.hpp>
#endif

namespace {

volatile size_t sink = 0;  // keeps the optimiser from dropping the work

double threadNanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

template <class Work>
void report(double units, Work work) {
  const double start = threadNanoseconds();
  sink = work();
  std::printf("%g\n", (threadNanoseconds() - start) / units);
}

void pair() {
  struct Record {
    int id;
    int ownerId;
    double amount;
  };
  std::vector<Record> records(10'000);
  for (int id = 0; Record & record : records) record = {id++, static_cast<int>(sink), 1};
  report(std::pow(records.size(), 2), [&] {
    double total = 0;
    for (const Record& a : records) {
      for (const Record& b : records) total += a.id == b.ownerId ? b.amount : 0;
    }
    return static_cast<size_t>(total);
  });
}

template <class Item>
size_t findEach(const std::vector<Item>& items) {
  size_t total = 0;
  for (const Item& item : items) total += std::find(items.begin(), items.end(), item) - items.begin();
  return total;
}

// Strings cost several times what integers do, and a finding cannot tell which it has.
void scanValue() {
  std::vector<int> numbers(12'000);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::vector<std::string> names(6000);
  for (int id = 0; std::string & name : names) name = "user-" + std::to_string(id++);
  report((std::pow(numbers.size(), 2) + std::pow(names.size(), 2)) / 2,
         [&] { return findEach(numbers) + findEach(names); });
}

void compare() {
  std::vector<unsigned> numbers(1'000'000);
  std::generate(numbers.begin(), numbers.end(), std::minstd_rand());
  report(static_cast<double>(numbers.size()) * std::log2(numbers.size()), [&] {
    std::sort(numbers.begin(), numbers.end());
    return numbers.front();
  });
}

size_t fibonacci(size_t n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

void threadStart() {
  std::vector<std::jthread> threads(200);
  report(static_cast<double>(threads.size()), [&] {
    for (std::jthread& thread : threads) thread = std::jthread([] {});
    return threads.size();
  });
}

void jsonParse([[maybe_unused]] const std::string& item, [[maybe_unused]] size_t bytes) {
#if __has_include(<nlohmann/json.hpp>)
  std::string text = "[" + item;
  while (text.size() < bytes) text += "," + item;
  text += "]";
  report(static_cast<double>(text.size()), [&] { return nlohmann::json::parse(text).size(); });
#endif
}

}  // namespace

int main(int count, char** arguments) {
  const std::string key = count > 1 ? arguments[1] : "";
  if (key == "pair") pair();
  if (key == "scan-value") scanValue();
  if (key == "json-parse") jsonParse(R"({"id":12345,"user":"user-12345","seen":true,"tags":["a","b"]})", 4'000'000);
  if (key == "json-parse-worst") jsonParse("{}", 2'000'000);
  if (key == "compare") compare();
  if (key == "call") report(2 * 63'245'986.0 - 1, [] { return fibonacci(38 + sink); });  // 2 F(n + 1) - 1 calls
  if (key == "thread-start") threadStart();
  if (key == "regex-step" && count == 5) {
    const std::regex pattern(arguments[2]);
    report(std::stod(arguments[4]), [&] { return std::regex_search(arguments[3], pattern); });
  }
}

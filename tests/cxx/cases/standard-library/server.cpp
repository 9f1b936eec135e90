#include <event2/buffer.h>
#include <event2/http.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <future>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>
#include <sstream>
#include <vector>

using namespace std::chrono_literals;

static std::vector<std::string> seen;
static std::set<std::string> known;
static std::array<int, 16> latest;
static std::future<int> pending;
static std::vector<std::thread> threads;

static std::string bodyOf(evhttp_request* request) {
  evbuffer* input = evhttp_request_get_input_buffer(request);
  return {reinterpret_cast<const char*>(evbuffer_pullup(input, -1)), evbuffer_get_length(input)};
}

static void onWords(evhttp_request* request, void*) {
  std::istringstream lines(bodyOf(request));
  std::vector<std::string> words;
  for (std::string line; std::getline(lines, line);) words.push_back(line);
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (std::count(seen.begin(), seen.end(), *word) == 0) seen.push_back(*word);  // expect: nested-loop
    if (known.count(*word) == 0) known.insert(*word);
    std::find(latest.begin(), latest.end(), 1);
  }
  while (!words.empty()) words.erase(words.begin());  // expect: nested-loop
  std::ranges::sort(seen);                            // expect: large-sort
  std::sort(latest.begin(), latest.end());
}

static void onJson(evhttp_request* request, void*) {
  const std::string body = bodyOf(request);
  const auto whole = nlohmann::json::parse(body);  // expect: large-json
  if (body.size() > 1024) return;
  const auto small = nlohmann::json::parse(body);
}

static void onName(evhttp_request* request, void*) {
  const std::string name = evhttp_request_get_uri(request);
  static const std::regex words("(\\w+\\s?)*");  // expect: catastrophic-regex
  static const std::regex digits("\\d+$");
  std::smatch parts;
  std::regex_match(name, parts, words);
  std::regex_match(name, digits);
}

static void onWait(evhttp_request*, void*) {
  std::ifstream page("page.html");  // expect: sync-call
  std::ofstream unopened;
  std::thread idle;
  std::this_thread::sleep_for(5ms);  // expect: sync-call
  if (pending.wait_for(0s) == std::future_status::ready) pending.get();
  pending.wait_for(1s);  // expect: sync-call
  threads.emplace_back([] { std::this_thread::sleep_for(1s); });  // expect: worker-per-request
  }

static void onJoin(evhttp_request*, void*) {
  std::thread helper([] {});
  helper.join();  // expect: sync-call
  std::async([] {});  // expect: sync-call
}

int main() {
  evhttp* http = evhttp_new(nullptr);
  evhttp_set_cb(http, "/words", onWords, nullptr);
  evhttp_set_cb(http, "/json", onJson, nullptr);
  evhttp_set_cb(http, "/name", onName, nullptr);
  evhttp_set_cb(http, "/wait", onWait, nullptr);
  evhttp_set_cb(http, "/join", onJoin, nullptr);
}

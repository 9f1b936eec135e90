#include <netdb.h>
#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <regex>
#include <string>

struct Header {
  uint32_t rounds;
  uint32_t tries;
};

static pthread_t writer;
static pollfd watched[8];
static long total;

static bool within(long value, long low, long high) { return value >= low && value <= high; }

static void onHeader(int socket) {
  char bytes[64];
  Header header;
  recv(socket, bytes, sizeof bytes, MSG_DONTWAIT);
  memcpy(&header, bytes, sizeof header);
  for (uint32_t round = 0; round < header.rounds; round++) total += round;  // expect: unbounded-loop
  const long tries = header.tries;
  if (!within(tries, 1, 500)) return;
  for (long attempt = 0; attempt < tries; attempt++) total += attempt;
}

static void onText(int socket) {
  char bytes[60000];
  std::string text;
  const ssize_t count = recv(socket, bytes, sizeof bytes, MSG_DONTWAIT);
  text.append(bytes, count);
  std::regex pattern;
  pattern.assign(text);  // expect: catastrophic-regex
  for (size_t at = 0; at < text.size();) {
    while (at < text.size() && text[at] == ' ') at++;
    while (at < text.size() && text[at] != ' ') at++;
  }
  while (recv(socket, bytes, sizeof bytes, MSG_DONTWAIT) > 0) {
  }
  const addrinfo numeric = {.ai_flags = AI_NUMERICHOST};
  addrinfo* found;
  getaddrinfo(bytes, "80", &numeric, &found);
  getaddrinfo(bytes, "80", nullptr, &found);  // expect: sync-call
}

static int waitForEvents() {
  int ready;
  do ready = poll(watched, 8, 1000);
  while (ready < 0 && errno == EINTR);
  return ready;
}

int main() {
  for (;;) {
    waitForEvents();
    if (watched[0].revents) onHeader(watched[0].fd);
    if (watched[1].revents) onText(watched[1].fd);
    if (watched[2].revents) {
      pthread_join(writer, nullptr);
      return 0;
    }
  }
}

#include "process/cleanup.h"

#include <semaphore.h>

#include <array>
#include <atomic>
#include <csignal>

namespace stallcheck::process {
namespace {

constexpr std::array kEndingSignals = {SIGINT, SIGTERM, SIGHUP};

// A handler may do little more than set an atomic and post a semaphore.
std::atomic<int> received = 0;
sem_t wake;

void note(int signal) {
  received = signal;
  sem_post(&wake);
}

// A signal that is ignored, as under nohup, stays so.
void replaceHandlers(void (*from)(int), void (*to)(int)) {
  for (const int signal : kEndingSignals) {
    struct sigaction action{};
    if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler == from) std::signal(signal, to);
  }
}

}  // namespace

CleanupOnSignal::CleanupOnSignal(std::function<void()> clean) {
  sem_init(&wake, 0, 0);
  watcher_ = std::thread([clean = std::move(clean)] {
    while (sem_wait(&wake) != 0) {
    }
    if (received == 0) return;
    clean();
    std::signal(received, SIG_DFL);
    std::raise(received);
  });
  replaceHandlers(SIG_DFL, note);
}

CleanupOnSignal::~CleanupOnSignal() {
  replaceHandlers(note, SIG_DFL);
  sem_post(&wake);
  watcher_.join();
}

}  // namespace stallcheck::process

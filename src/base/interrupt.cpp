#include "base/interrupt.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace headlight {
namespace {

std::atomic<int> caught = 0;
std::atomic<int> times_caught = 0;

// It exits at the third signal and not the second, since timeout(1) signals both the process and its group.
void on_signal(int signal) {
  caught = signal;
  if (++times_caught == 3) _exit(128 + signal);
}

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  if (struct sigaction hangup{}; sigaction(SIGHUP, nullptr, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
    sigaction(SIGHUP, &action, nullptr);  // unless under nohup
}

void release_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (struct sigaction action{}; sigaction(signal, nullptr, &action) == 0 && action.sa_handler == on_signal)
      std::signal(signal, SIG_DFL);
  }
}

int interrupting_signal() { return caught; }

}  // namespace headlight

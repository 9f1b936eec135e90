// libuv closes descriptors by syscall(), which ThreadSanitizer does not see. It then takes the next use of that number,
// on another thread, for a race. The linker sends those calls here.
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdarg>

long realSyscall(long number, ...) __asm__("__real_syscall");
long wrappedSyscall(long number, ...) __asm__("__wrap_syscall");

long wrappedSyscall(long number, ...) {
  std::array<long, 6> words{};
  va_list arguments;
  va_start(arguments, number);
  for (long& word : words) word = va_arg(arguments, long);
  va_end(arguments);
  if (number == SYS_close) return close(static_cast<int>(words[0]));
  return realSyscall(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

// libuv closes descriptors by syscall(), which ThreadSanitizer does not see. It then takes the next use of that number,
// on another thread, for a race. The linker sends those calls here.
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

long realSyscall(long number, ...) __asm__("__real_syscall");
long wrappedSyscall(long number, ...) __asm__("__wrap_syscall");

long wrappedSyscall(long number, ...) {
  long words[6];
  va_list arguments;
  va_start(arguments, number);
  for (int index = 0; index < 6; ++index) words[index] = va_arg(arguments, long);
  va_end(arguments);
  if (number == SYS_close) return close((int)words[0]);
  return realSyscall(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

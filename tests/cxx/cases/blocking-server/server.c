#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

int main(void) {
  int listener = socket(AF_INET, SOCK_STREAM, 0);
  for (;;) {
    struct pollfd client = {accept(listener, NULL, NULL), POLLIN, 0};
    if (poll(&client, 1, 1000) > 0) system("answer");
    close(client.fd);
  }
}

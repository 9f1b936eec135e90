#include <fcntl.h>
#include <netdb.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <uv.h>

static FILE* journal;

static void done(uv_fs_t* request) {}
static void hash(uv_work_t* work) { system("sha256sum upload"); }
static void helper(void* unused) { sleep(10); }

static void hashed(uv_work_t* work, int status) {
  fflush(journal);  // expect: sync-call
  fflush(stdout);
}

static void on_read(uv_stream_t* stream, ssize_t size, const uv_buf_t* buffer) {
  int copies = 0;
  sscanf(buffer->base, "COPIES %d", &copies);
  for (int i = 0; i < copies; i++) {                          // expect: unbounded-loop
    uv_queue_work(stream->loop, malloc(128), hash, hashed);  // expect: pool-saturation
  }
  for (ssize_t i = 0; i < size; i++) copies += buffer->base[i];
}

static void on_connection(uv_stream_t* server, int status) {
  uv_fs_t request;
  uv_getaddrinfo_t lookup;
  uv_thread_t thread;
  uv_fs_unlink(server->loop, &request, "a", NULL);  // expect: sync-call
  uv_fs_unlink(server->loop, &request, "a", done);
  uv_fs_req_cleanup(&request);
  uv_getaddrinfo(server->loop, &lookup, NULL, "example.com", "80", NULL);  // expect: sync-call
  uv_thread_create(&thread, helper, NULL);                                  // expect: worker-per-request
  uv_read_start(server, NULL, on_read);
}

static void on_child(uv_signal_t* handle, int number) {
  int status;
  while (waitpid(-1, &status, WNOHANG | WUNTRACED) > 0) {}
  waitpid(-1, &status, 0);  // expect: sync-call
  FILE* file = fopen("children", "r");  // expect: sync-call
  fread(&status, 1, sizeof status, file);
  fclose(file);
}

static void on_stop(uv_signal_t* handle, int number) { fsync(fileno(journal)); }

static void on_pace(uv_timer_t* timer) {
  time_t until = time(NULL) + 2;
  while (time(NULL) < until) {}  // expect: busy-wait
  uint64_t end = uv_now(timer->loop) + 5;
  while (uv_now(timer->loop) < end) done(NULL);  // expect: busy-wait
  while (uv_now(timer->loop) < end) {
    done(NULL);
    uv_update_time(timer->loop);
  }
  struct flock whole = {.l_type = F_WRLCK};
  fcntl(3, F_SETLKW, &whole);  // expect: sync-call
  fcntl(3, F_SETLK, &whole);
  lockf(3, F_LOCK, 0);  // expect: sync-call
  lockf(3, F_TLOCK, 0);
  uv_getaddrinfo_t lookup;
  struct addrinfo digits = {.ai_flags = AI_NUMERICHOST};
  uv_getaddrinfo(timer->loop, &lookup, NULL, timer->data, "80", &digits);
}

int main(void) {
  static uv_tcp_t server;
  static uv_signal_t child, stop;
  static uv_timer_t pace;
  journal = fopen("journal", "a");
  uv_listen((uv_stream_t*)&server, 16, on_connection);
  uv_signal_start(&child, on_child, SIGCHLD);
  uv_signal_start(&stop, on_stop, SIGTERM);
  uv_timer_start(&pace, on_pace, 0, 100);
  uv_run(uv_default_loop(), UV_RUN_DEFAULT);
  sync();
}

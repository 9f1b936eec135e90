#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <uv.h>

struct header {
  uint32_t rounds;
  uint16_t tries;
};

struct line {
  TAILQ_ENTRY(line) entries;
};
struct client {
  unsigned width;
  TAILQ_HEAD(, line) lines;
  TAILQ_ENTRY(client) entries;
};

static TAILQ_HEAD(, client) clients;
static int* scores;
static size_t score_count;
static int* by_descriptor;
static long total;

static int compare(const void* left, const void* right) { return *(int*)left - *(int*)right; }
static void parse_count(const char* text, long* count) { *count = atol(text); }

static void add_line(struct client* client) {
  struct line* line = malloc(sizeof *line);
  TAILQ_INSERT_TAIL(&client->lines, line, entries);
}

static void on_packet(uv_udp_t* udp, ssize_t size, const uv_buf_t* buffer, const struct sockaddr* from, unsigned flags) {
  struct header header;
  memcpy(&header, buffer->base, sizeof header);
  for (uint32_t i = 0; i < header.rounds; i++) total += i;  // expect: unbounded-loop
  for (uint32_t i = 0; i < header.tries; i++) total += i;
  for (int i = 0; i < buffer->base[0]; i++) total += i;
  long count = 0;
  parse_count(buffer->base, &count);
  for (long i = 0; i < count; i++) total += i;  // expect: unbounded-loop

  scores = realloc(scores, (score_count + 1) * sizeof *scores);
  scores[score_count++] = (int)size;
  by_descriptor[size] = 1;
  for (const char* at = buffer->base; at[0] != '\0'; at += 2) total++;

  struct client* client = malloc(sizeof *client);
  client->width = size > 0 ? UINT_MAX : 80;
  TAILQ_INIT(&client->lines);
  TAILQ_INSERT_TAIL(&clients, client, entries);
}

static void count_lines(struct client* client) {
  struct line* line;
  TAILQ_FOREACH(line, &client->lines, entries) total++;
}

static void on_tick(uv_timer_t* timer) {
  qsort(scores, score_count, sizeof *scores, compare);  // expect: large-sort
  struct client* client;
  struct line* line;
  TAILQ_FOREACH(client, &clients, entries) {
    add_line(client);
    count_lines(client);
    TAILQ_FOREACH(line, &client->lines, entries) total++;
    for (unsigned column = 0; column < client->width; column++) total++;
  }
}

int main(void) {
  uv_udp_t udp;
  uv_timer_t timer;
  TAILQ_INIT(&clients);
  by_descriptor = malloc(65536 * sizeof *by_descriptor);
  uv_udp_recv_start(&udp, NULL, on_packet);
  uv_timer_start(&timer, on_tick, 1, 1);
}

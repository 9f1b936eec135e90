#include "jobs.h"

#include <stdlib.h>

// main.c has a struct of this name with a field of this name.
struct task {
  void (*run)(void* context);
};

static void unused(void* context) { system("never"); }
struct task spare = {unused};

static void refresh(void) {
  system("refresh");  // expect: sync-call
}

static void rotate(void) {
  system("rotate");  // expect: sync-call
}

static void (*const jobs[])(void) = {refresh, &rotate};

void run_job(int index) { jobs[index](); }

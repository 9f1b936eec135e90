#include "hooks.h"

static void (*hook)(void);
void set_hook(void (*next)(void)) { hook = next; }
void run_hook(void) { hook(); }

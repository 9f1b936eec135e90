void set_hook(void (*next)(void));
void run_hook(void);

// needs: ev++.h
#include <ev++.h>
#include <unistd.h>

struct Agent {
  ev::timer refresh;
  ev::io input;

  Agent() {
    refresh.set<Agent, &Agent::tick>(this);
    input.set(this);
    sleep(1);
  }
  void tick(ev::timer&, int) { sleep(1); }     // expect: sync-call
  void operator()(ev::io&, int) { sleep(1); }  // expect: sync-call
};

int main() {
  Agent agent;
  ev::default_loop().run();
}

// A name server that answers only when it is told to must hold up no call of the C library.
#include <netdb.h>
#include <semaphore.h>
#include <statecraft/statecraft.h>
#include <stdio.h>
#include <string.h>

static sem_t asked;
static sem_t may_answer;

// Takes the place of the system's.
int getaddrinfo(const char* name, const char* service, const struct addrinfo* hints,
                struct addrinfo** found) {
  (void)name, (void)service, (void)hints, (void)found;
  sem_post(&asked);
  sem_wait(&may_answer);
  return EAI_NONAME;
}

int main(void) {
  sem_init(&asked, 0, 0);
  sem_init(&may_answer, 0, 0);
  const sc_options options = {.address = "slow.invalid"};
  sc_client* patient = sc_connect(&options);
  sc_client* hasty = sc_connect(&options);
  sem_wait(&asked);
  sem_wait(&asked);
  if (sc_poll(patient) != SC_CONNECTING || sc_poll(hasty) != SC_CONNECTING) return 1;
  sc_close(hasty);

  sem_post(&may_answer);
  sem_post(&may_answer);
  while (sc_poll(patient) == SC_CONNECTING) continue;
  puts(sc_message(patient));
  return sc_poll(patient) != SC_FAILED ||
         !strstr(sc_message(patient), "cannot find the host 'slow.invalid'");
}

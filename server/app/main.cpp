#include "server/app/server_main.h"

int main(int argc, char** argv) {
  return statecraft::ServerMain(argc, argv, statecraft::BuiltIns());
}

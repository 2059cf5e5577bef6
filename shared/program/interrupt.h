#pragma once

namespace statecraft {

/// From now on, SIGINT and SIGTERM set Interrupted() and do not end the program.
void CatchInterrupts();

/// Safe from any thread.
bool Interrupted();

}  // namespace statecraft

// All that a server with C++ of its own includes. docs/extending.md says what it may rely on.
#pragma once

#include "server/app/server_main.h"

// All that a C++ client includes. docs/client-library.md says what it may rely on.
#pragma once

#include "client/core/known_servers.h"
#include "client/core/profile.h"
#include "client/core/scene.h"
#include "client/core/scenery.h"
#include "client/core/udp_client.h"

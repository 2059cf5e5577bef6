// All that a C++ client includes. docs/client-library.md says what it may rely on.
#pragma once

#include "client/core/menus.h"
#include "client/core/scene.h"
#include "client/native/disk_assets.h"
#include "client/native/known_servers.h"
#include "client/native/profile.h"
#include "client/native/udp_client.h"
#include "client/replica/scenery.h"

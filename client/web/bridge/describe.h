// What changes seldom, as the plain objects of types.ts.
#pragma once

#include "client/display/link_graphs.h"
#include "client/display/panels.h"
#include "client/web/bridge/values.h"

namespace statecraft {

Js Describe(const Catalog& catalog);
Js Describe(const Scenery& scenery);
Js Describe(const Panels& panels);
Js Describe(const LinkGraphs& graphs);
Js Describe(const Ending& ending);
Js Describe(const ChatLine& line);
Js Describe(const RosterMember& member);
Js Describe(const ListedRoom& room);
Js Describe(const SceneEvent& event, const Replica& replica);

}  // namespace statecraft

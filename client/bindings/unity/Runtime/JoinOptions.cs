using System;

namespace Statecraft
{
    /// <summary>Where to connect, and as whom. Any text may be null or empty.</summary>
    [Serializable]
    public sealed class JoinOptions
    {
        public string Address = "127.0.0.1:7350";
        public string Name = "player";
        /// <summary>Empty for any free seat.</summary>
        public string Room;
        /// <summary>In place of Room: make a private room, or join the one with a code.</summary>
        public bool MakePrivate;
        public string Invite;
        /// <summary>Watch, with no character.</summary>
        public bool Spectate;
        /// <summary>The 64 hex digits that the server's key must be. Otherwise it is pinned on first use.</summary>
        public string ServerKey;
        /// <summary>Which of the player's keys to use, for several people on one machine.</summary>
        public string Profile;
        /// <summary>Fetch the game's own map and art, for Client.Draw.</summary>
        public bool FetchArt;
        /// <summary>Show the own character only as the server has it, even in a game that asks for prediction.</summary>
        public bool NoPrediction;

        // These are not serialised, so that no scene or prefab holds a secret.
        [NonSerialized] public string Password;
        [NonSerialized] public string Token;
        /// <summary>Holds pinned keys and the player's own; by default the system's usual folder.</summary>
        [NonSerialized] public string StateFolder;
        /// <summary>Keeps fetched art; by default the system's usual cache.</summary>
        [NonSerialized] public string ArtFolder;
        /// <summary>Take no seat. The status becomes Left once Client.GetRooms has the list.</summary>
        [NonSerialized] public bool ListRooms;
    }
}

#if ENABLE_LEGACY_INPUT_MANAGER
using System;
using System.Collections.Generic;
using UnityEngine;

namespace Statecraft.Samples
{
    /// <summary>Plays by the game's own key bindings, through the old Input class. Gamepads need the Input System.</summary>
    [DefaultExecutionOrder(-1)]
    public sealed class InputManagerControls : MonoBehaviour
    {
        private static readonly Dictionary<string, KeyCode> Codes = new Dictionary<string, KeyCode>
        {
            ["left"] = KeyCode.LeftArrow, ["right"] = KeyCode.RightArrow, ["up"] = KeyCode.UpArrow, ["down"] = KeyCode.DownArrow,
            ["left ctrl"] = KeyCode.LeftControl, ["right ctrl"] = KeyCode.RightControl,
            ["mouse left"] = KeyCode.Mouse0, ["mouse right"] = KeyCode.Mouse1, ["mouse middle"] = KeyCode.Mouse2,
        };

        public StatecraftRoom room;
        private Vector3 mouse;

        private void Update()
        {
            Client client = room.Client;
            if (client == null) return;
            for (int i = 0; i < client.Keys.Count; ++i)
            {
                KeyCode code = CodeOf(client.Keys[i].Name);
                // A tap within one frame counts too.
                client.SetKey(i, Input.GetKey(code) || Input.GetKeyDown(code));
            }
            bool pressing = Input.GetKey(KeyCode.Mouse0);
            if (pressing || Input.mousePosition != mouse) client.SetPointer(Input.mousePosition.x, Screen.height - Input.mousePosition.y, pressing);
            mouse = Input.mousePosition;
        }

        private static KeyCode CodeOf(string name)
        {
            if (Codes.TryGetValue(name, out KeyCode code)) return code;
            // The code of a key that prints is its character.
            if (name.Length == 1 && name[0] < 128) code = (KeyCode)name[0];
            else Enum.TryParse(name.Replace(" ", ""), true, out code);
            return Codes[name] = code;
        }
    }
}
#endif

#if ENABLE_INPUT_SYSTEM
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.InputSystem;
using UnityEngine.InputSystem.Controls;

namespace Statecraft.Samples
{
    /// <summary>Plays by the game's own key bindings, through the Input System: the keyboard, the mouse and a gamepad.</summary>
    [DefaultExecutionOrder(-1)]
    public sealed class InputSystemControls : MonoBehaviour
    {
        // By SDL's name, where the Input System has another.
        private static readonly Dictionary<string, string> Paths = new Dictionary<string, string>
        {
            ["left"] = "leftArrow", ["right"] = "rightArrow", ["up"] = "upArrow", ["down"] = "downArrow", ["return"] = "enter",
            ["mouse left"] = "leftButton", ["mouse right"] = "rightButton", ["mouse middle"] = "middleButton",
            ["pad a"] = "buttonSouth", ["pad b"] = "buttonEast", ["pad x"] = "buttonWest", ["pad y"] = "buttonNorth",
            ["pad dpleft"] = "dpad/left", ["pad dpright"] = "dpad/right", ["pad dpup"] = "dpad/up", ["pad dpdown"] = "dpad/down",
            ["pad back"] = "select", ["pad leftstick"] = "leftStickPress", ["pad rightstick"] = "rightStickPress",
        };

        public StatecraftRoom room;
        private readonly Dictionary<(InputDevice, string), ButtonControl> controls = new Dictionary<(InputDevice, string), ButtonControl>();

        private void Update()
        {
            Client client = room.Client;
            if (client == null) return;
            for (int i = 0; i < client.Keys.Count; ++i)
            {
                ButtonControl control = ControlOf(client.Keys[i].Name);
                // A tap within one frame counts too.
                client.SetKey(i, control != null && (control.isPressed || control.wasPressedThisFrame));
            }
            Gamepad pad = Gamepad.current;
            Vector2 move = pad?.leftStick.ReadValue() ?? Vector2.zero, aim = pad?.rightStick.ReadValue() ?? Vector2.zero;
            client.SetPad(move.x, move.y, aim.x, aim.y);
            Mouse mouse = Mouse.current;
            if (mouse == null || (!mouse.leftButton.isPressed && mouse.delta.ReadValue() == Vector2.zero)) return;
            Vector2 at = mouse.position.ReadValue();
            client.SetPointer(at.x, Screen.height - at.y, mouse.leftButton.isPressed);
        }

        private ButtonControl ControlOf(string name)
        {
            InputDevice device = Keyboard.current;
            if (name.StartsWith("pad ", System.StringComparison.Ordinal)) device = Gamepad.current;
            if (name.StartsWith("mouse ", System.StringComparison.Ordinal)) device = Mouse.current;
            if (device == null) return null;
            if (controls.TryGetValue((device, name), out ButtonControl control)) return control;
            if (!Paths.TryGetValue(name, out string path)) path = name.Replace("keypad ", "numpad").Replace("pad ", "").Replace(" ", "");
            return controls[(device, name)] = device.TryGetChildControl(path) as ButtonControl;
        }
    }
}
#endif
